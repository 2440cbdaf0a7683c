//! The daemon: watcher, queue, store, HTTP and the page.
