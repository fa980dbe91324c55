//! The web app of `grader review`. It serves one person, on their own machine.
//!
//! The server writes every page. The script in a page sends edits, and then fetches the page again
//! and takes over the parts that differ.

mod assets;
mod edits;
mod export;
mod guard;
mod pages;
mod people;
mod routes;
mod updater;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;

use crate::support::error::{Error, OrFault};
use crate::workflows::Listener;
use crate::workflows::review::Review;
use guard::Guard;
use updater::Updater;

/// A browser keeps what could not be saved under the port's number, so the same one is preferred.
const USUAL_PORT: u16 = 8316;

pub struct Server {
    socket: TcpListener,
    guard: Guard,
}

/// What every request shares.
struct App {
    review: Review,
    hides_names: AtomicBool,
    updater: Updater,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self, Error> {
        let listen = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let socket = match port {
            Some(port) => listen(port).map_err(|cause| {
                Error::input(
                    format!("cannot listen on port {port}: {cause}"),
                    "choose another with --port, or leave that out",
                )
            })?,
            None => listen(USUAL_PORT)
                .or_else(|_| listen(0))
                .or_fault("listen on this machine")?,
        };
        let port = socket.local_addr().or_fault("find the port")?.port();
        Ok(Self {
            socket,
            guard: Guard::new(port)?,
        })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until Ctrl-C, and then brings the results folder up to date.
    pub fn serve(
        self,
        review: Review,
        hides_names: bool,
        listener: &dyn Listener,
        on_ready: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (updater, requests) = Updater::new();
        let app = Arc::new(App {
            review,
            hides_names: hides_names.into(),
            updater,
        });
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .or_fault("start the server")?;
        thread::scope(|scope| {
            scope.spawn(|| app.updater.work(&app.review, requests, listener));
            let outcome = runtime.block_on(self.serve_until_stopped(app.clone(), on_ready));
            // This waits for any save that is under way.
            drop(runtime);
            app.updater.stop();
            outcome
        })?;
        app.review.update_results_folder(listener)
    }

    async fn serve_until_stopped(
        self,
        app: Arc<App>,
        on_ready: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let attempt = "serve the pages";
        self.socket.set_nonblocking(true).or_fault(attempt)?;
        let socket = tokio::net::TcpListener::from_std(self.socket).or_fault(attempt)?;
        let served = axum::serve(socket, routes::router(app, self.guard));
        // The branches start in order, so Ctrl-C is caught from the moment the address is shown.
        tokio::select! {
            biased;
            stopped = tokio::signal::ctrl_c() => Ok(stopped.or_fault(attempt)?),
            outcome = async {
                on_ready()?;
                Ok(served.await.or_fault(attempt)?)
            } => outcome,
        }
    }
}
