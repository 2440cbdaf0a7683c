use std::path::PathBuf;

use anyhow::Result;
use aprd_api::Device;
use aprd_host::{Cancel, Folders, UserError};

use super::runner::Runner;
use super::{OnnxModel, Sequence, session};
use crate::files::{self, Prepared};
use crate::{Input, LanguageModel, Query, Setup, device};

/// The default model, and the encoder's graph.
fn prepare() -> (Prepared, PathBuf) {
    let home = tempfile::tempdir().unwrap();
    let folders = &Folders { home: home.path().into(), ..Folders::from_environment().unwrap() };
    let (artifacts, cancel) = (&aprd_build::Resolver::new(folders, None), &Cancel::default());
    let setup = Setup { folders, artifacts, model: None, device: Device::Auto, progress: &|_| {}, cancel };
    (files::prepare(&setup).unwrap(), files::prepare_encoder(&setup).unwrap().graph)
}

/// Loads as if a driver had been found.
fn load_expecting_cuda(request: Device) -> Result<OnnxModel> {
    OnnxModel::load(&Prepared { device: device::choose(request, None)?, ..prepare().0 }, request)
}

/// From now on it counts as being on CUDA, and every pass fails, since the session is of another graph.
fn break_down(runner: &mut Runner) {
    let (prepared, encoder) = prepare();
    runner.session =
        session::open_encoder(&session::environment(&prepared.library).unwrap(), &encoder).unwrap();
    runner.device.device = Device::Cuda;
}

#[test]
fn when_cuda_does_not_start_auto_falls_back_with_the_reason_and_cuda_fails() {
    let auto = load_expecting_cuda(Device::Auto).unwrap().device();
    let cuda = load_expecting_cuda(Device::Cuda);
    if device::cuda_obstacle().is_none() {
        assert_eq!([auto.device, cuda.unwrap().device().device], [Device::Cuda; 2]);
    } else {
        assert_eq!(auto.device, Device::Cpu);
        assert!(auto.reason.starts_with("CUDA did not start"), "{}", auto.reason);
        assert!(cuda.err().unwrap().downcast::<UserError>().unwrap().cause.contains(&auto.reason));
    }
}

#[test]
fn a_later_failure_moves_a_tree_to_the_cpu_under_auto_and_is_an_error_under_cuda() {
    let input = |node: usize| Input { node, parent: node.checked_sub(1), token: 500 + node as u32 };
    let query = [Query { input: 0, token: 600 }];
    for request in [Device::Auto, Device::Cuda] {
        let mut model = OnnxModel::load(&prepare().0, request).unwrap();
        model.run(&[input(0)], &[]).unwrap();
        let expected = model.run(&[input(1)], &query).unwrap()[0];
        model.keep_only(&[0]);
        break_down(&mut model.runner);
        match model.run(&[input(1)], &query) {
            Ok(answers) => {
                assert_eq!((request, model.device().device), (Device::Auto, Device::Cpu));
                assert!(
                    (answers[0] - expected).abs() < 0.5 && model.device().reason.contains("failed on CUDA")
                );
            }
            Err(error) => assert!(request == Device::Cuda && error.is::<UserError>(), "{error}"),
        }
    }
}

#[test]
fn a_sequence_that_moves_to_the_cpu_runs_its_tokens_again() {
    let (mut sequence, vocabulary) = Sequence::load(&prepare().0, Device::Auto).unwrap();
    let (tokens, cancel) = (vocabulary.encode("one two three four five six").unwrap(), Cancel::default());
    let expected = sequence.likeliest(&tokens, 2, &cancel).unwrap();
    break_down(&mut sequence.runner);
    assert_eq!(sequence.likeliest(&tokens, 2, &cancel).unwrap(), expected);
    assert_eq!(sequence.device().device, Device::Cpu);
}

#[test]
fn on_the_cpu_a_prediction_is_the_same_to_the_bit_however_the_tokens_were_split_into_passes() {
    let prepared = Prepared { device: device::choose(Device::Cpu, None).unwrap(), ..prepare().0 };
    let (mut sequence, _) = Sequence::load(&prepared, Device::Cpu).unwrap();
    let (tokens, cancel): (Vec<_>, _) = ((500..800).collect(), Cancel::default());
    let expected = sequence.log_probabilities(&tokens, &[600], &cancel).unwrap();
    for ends in [&[1, 2, 5, 70, 255, 258, 299][..], &[240, 243, 290]] {
        for &end in ends.iter().chain([&300]) {
            sequence.likeliest(&tokens[..end], 1, &cancel).unwrap();
        }
        assert_eq!(sequence.log_probabilities(&tokens, &[600], &cancel).unwrap(), expected);
    }
}
