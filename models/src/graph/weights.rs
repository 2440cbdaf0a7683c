//! Reads tensors from one or more safetensors files.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use half::f16;
use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use super::onnx::Element;

pub struct Weights(Vec<WeightFile>);

struct WeightFile {
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
}

pub struct Stored<'a> {
    pub element: Element,
    pub bytes: &'a [u8],
}

impl Weights {
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let open = |path: &PathBuf| {
            // SAFETY: a model's files are not written to while aprd converts them.
            let bytes = unsafe { Mmap::map(&File::open(path)?) }?;
            let (header_bytes, metadata) = SafeTensors::read_metadata(&bytes)
                .map_err(|error| anyhow!("{} is damaged: {error}", path.display()))?;
            Ok(WeightFile { bytes, data_start: size_of::<u64>() + header_bytes, metadata })
        };
        files.iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub fn has(&self, name: &str) -> bool {
        self.shape_of(name).is_some()
    }

    pub fn shape_of(&self, name: &str) -> Option<&[usize]> {
        self.0.iter().find_map(|shard| Some(&shard.metadata.info(name)?.shape[..]))
    }

    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Stored<'_>> {
        let found = self.0.iter().find_map(|shard| Some((shard, shard.metadata.info(name)?)));
        let (shard, info) = found.with_context(|| format!("its weights lack {name}"))?;
        ensure!(
            info.shape == shape,
            "{name} has the shape {:?}, but config.json implies {shape:?}",
            info.shape
        );
        let element = match info.dtype {
            Dtype::F32 => Element::F32,
            Dtype::F16 => Element::F16,
            Dtype::BF16 => Element::Bf16,
            other => bail!("{name} is stored as {other:?}"),
        };
        let (start, end) = info.data_offsets;
        Ok(Stored { element, bytes: &shard.bytes[shard.data_start..][start..end] })
    }

    pub fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let Stored { element, bytes } = self.get(name, shape)?;
        let halves = bytes.as_chunks().0.iter().map(|&half| u16::from_le_bytes(half));
        let values: Vec<f32> = match element {
            Element::F16 => halves.map(|bits| f16::from_bits(bits).to_f32()).collect(),
            Element::Bf16 => halves.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            _ => bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect(),
        };
        ensure!(values.iter().all(|value| value.is_finite()), "{name} holds numbers that are not finite");
        Ok(values)
    }
}
