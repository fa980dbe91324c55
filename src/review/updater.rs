//! Brings the results folder up to date in the background, whenever the marking pauses.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use crate::workflows::review::Review;
use crate::workflows::{Event, Listener};

const PAUSE: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_secs(10);

pub enum Request {
    Update,
    Stop,
}

pub struct Updater {
    requests: Sender<Request>,
    last_revision: AtomicU64,
    /// Why the last update failed.
    problem: Mutex<Option<String>>,
}

impl Updater {
    pub fn new() -> (Self, Receiver<Request>) {
        let (requests, receiver) = mpsc::channel();
        let updater = Self {
            requests,
            last_revision: 0.into(),
            problem: None.into(),
        };
        (updater, receiver)
    }

    pub fn request_update(&self) {
        let _ = self.requests.send(Request::Update);
    }

    /// Asks for an update if the revision is new, as after a colleague's marks have been pulled.
    pub fn notice(&self, revision: u64) {
        if self.last_revision.swap(revision, Ordering::Relaxed) != revision {
            self.request_update();
        }
    }

    pub fn stop(&self) {
        let _ = self.requests.send(Request::Stop);
    }

    pub fn problem(&self) -> Option<String> {
        self.problem.lock().clone()
    }

    /// It starts with an update, since the last server may have been killed before it made one.
    pub fn work(&self, review: &Review, requests: Receiver<Request>, listener: &dyn Listener) {
        let mut wait = PAUSE;
        loop {
            wait = match requests.recv_timeout(wait) {
                Ok(Request::Update) => PAUSE,
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if self.update(review, listener) => Duration::MAX,
                Err(RecvTimeoutError::Timeout) => RETRY_AFTER,
            };
        }
    }

    /// Returns whether it succeeded.
    fn update(&self, review: &Review, listener: &dyn Listener) -> bool {
        let problem = review.update_results_folder(listener).err().map(|error| {
            format!("Your marks are saved, but the results folder is out of date: {error}")
        });
        let earlier = std::mem::replace(&mut *self.problem.lock(), problem.clone());
        if let Some(problem) = problem.as_ref().filter(|_| problem != earlier) {
            listener.on_event(Event::Notice(problem));
        }
        problem.is_none()
    }
}
