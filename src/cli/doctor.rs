//! The arguments and the output of `grader doctor`.

use clap::Args;

use super::ExitStatus;
use super::shared_args::RunningArgs;
use super::terminal::{Terminal, print_report};
use crate::model::results::Status;
use crate::model::sandbox_level::SandboxLevel;
use crate::report::{BOLD, feedback};
use crate::support::error::Error;
use crate::support::text;
use crate::workflows::doctor::{self, Diagnosis};

/// Show the toolchains and the sandbox, and test them
#[derive(Args)]
pub struct DoctorCommand {
    #[command(flatten)]
    running: RunningArgs,
}

impl DoctorCommand {
    pub fn execute(self, terminal: &Terminal) -> Result<ExitStatus, Error> {
        let diagnosis = doctor::examine(self.running.settings(), terminal)?;
        let cache = match &diagnosis.cache_folder {
            Some(folder) => text::one_line(&folder.display().to_string()),
            None => "none; set GRADER_CACHE_DIR".to_owned(),
        };
        print_report(&format!(
            "grader {}\n\n{}\n{}\n{}\nCache: {cache}\n",
            env!("CARGO_PKG_VERSION"),
            toolchains_section(&diagnosis),
            levels_section(&diagnosis),
            self_test_section(&diagnosis)
        ))?;
        Ok(match &diagnosis.self_test {
            Ok(test) => ExitStatus::fell_short_if(test.promises.iter().any(|tested| !tested.holds)),
            Err(_) => ExitStatus::Fault,
        })
    }
}

fn toolchains_section(diagnosis: &Diagnosis) -> String {
    let mut section = format!("{BOLD}Toolchains{BOLD:#}\n");
    for (language, found) in &diagnosis.toolchains {
        section += &match found {
            Ok(tools) => item(
                Status::Passed,
                &format!(
                    "{language}: {}, {}",
                    tools.version,
                    tools.location.display()
                ),
            ),
            Err(lack) => item(
                Status::Blocked,
                &format!("{language}: {lack}, if your course uses it."),
            ),
        };
    }
    section
}

fn levels_section(diagnosis: &Diagnosis) -> String {
    let mut section = format!("{BOLD}Sandbox levels{BOLD:#}\n");
    for (level, outcome) in &diagnosis.levels {
        section += &match outcome {
            Ok(()) => item(Status::Passed, &level.to_string()),
            Err(cause) => item(
                Status::Blocked,
                &format!("{level}: {cause}. {}", remedy_for(*level)),
            ),
        };
    }
    section
}

fn remedy_for(level: SandboxLevel) -> &'static str {
    match level {
        SandboxLevel::Namespaces => "It needs Linux with user namespaces allowed.",
        SandboxLevel::Landlock => "It needs Linux 5.13 or later with Landlock enabled.",
        SandboxLevel::SeparateUser => "It is for root on Linux, as in Docker.",
        SandboxLevel::Limits => "Check that the temporary folder can be written to.",
    }
}

fn self_test_section(diagnosis: &Diagnosis) -> String {
    let level = diagnosis.tested_level;
    let mut section = format!("{BOLD}Self-test at the level {level}{BOLD:#}\n");
    match &diagnosis.self_test {
        Ok(test) => {
            section += &format!("  The test is a {} program.\n", test.language);
            for tested in &test.promises {
                let status = if tested.holds {
                    Status::Passed
                } else {
                    Status::Failed
                };
                section += &item(status, tested.promise);
            }
        }
        Err(fault) => section += &item(Status::Failed, &format!("It could not run: {fault}")),
    }
    if level == SandboxLevel::Limits {
        let advice = "This level keeps no program from your files or the network. That is enough to \
                      check your own work. To grade other people's, use Linux, WSL 2 or the \
                      grader's Dockerfile.";
        section += &feedback::paragraph(advice, 2);
    }
    section
}

fn item(status: Status, text: &str) -> String {
    let wrapped = feedback::paragraph(text, 4);
    format!("  {} {}\n", feedback::status_symbol(status), wrapped.trim())
}
