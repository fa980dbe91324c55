//! The commands that set a user up: `init` and `completions`.

use clap::Subcommand;

use crate::error::Error;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Result<u8, Error> {
        match self {}
    }
}
