//! Makes the larger model that the user has chosen ready for a repair.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{AuthorChoice, Device, Endpoint};
use aprd_build::Resolver;
use aprd_engine::{Author, Venue};
use aprd_host::lock;
use aprd_models::chat::{EndpointChat, LocalChat};

use crate::author::chosen;
use crate::queue::Job;
use crate::service::Service;

pub(super) fn author(service: &Service, job: &Job) -> Result<Option<Author>> {
    Ok(match chosen(&service.folders)? {
        None => None,
        Some(AuthorChoice::Endpoint(endpoint)) => Some(at_endpoint(endpoint, job)),
        Some(AuthorChoice::Local(name)) => Some(local(service, name, job.spec.options.device)),
    })
}

/// The key comes from the environment of the build, or else from the daemon's.
fn at_endpoint(endpoint: Endpoint, job: &Job) -> Author {
    let key = endpoint.key_env.as_ref().and_then(|name| {
        let key =
            job.spec.invocation.environment.0.get(name).cloned().or_else(|| std::env::var(name).ok())?;
        job.redactor.learn_secret(name, &key);
        Some(key)
    });
    let (name, max_tokens) = (endpoint.model.clone(), endpoint.max_tokens);
    Author { name, max_tokens, venue: Venue::Server, chat: Arc::new(EndpointChat::new(endpoint, key)) }
}

fn local(service: &Service, name: String, device: Device) -> Author {
    let (mut loaded, folders) = (lock(&service.local_author), &service.folders);
    loaded.take_if(|chat| chat.name != name || chat.device != device);
    let chat = loaded.get_or_insert_with(|| {
        Arc::new(LocalChat::new(
            name.clone(),
            device,
            folders.clone(),
            Box::new(Resolver::new(folders, None)),
        ))
    });
    let has_gpu = aprd_models::expected_device(device).is_ok_and(|it| it.device == Device::Cuda);
    let venue = if has_gpu { Venue::Gpu } else { Venue::Cpu };
    Author { name, max_tokens: u64::MAX, venue, chat: chat.clone() }
}
