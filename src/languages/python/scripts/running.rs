//! Runs one script in a Python process of its own. The other side is `host/grader_case.py`.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::languages::command::{ProcessPlan, Report, RunnableProgram};
use crate::languages::python::host;
use crate::model::observation::{Action, Ending, Missing, Observation, Request, Thrown};
use crate::model::value::{Field, Instance, Value};
use crate::support::error::Fault;
use crate::support::limits::Limit;
use crate::support::text;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    /// The host has started, and none of the student's code has run yet.
    Started,
    /// These statements were given up on, and the case's own time begins.
    Loaded(Vec<Thrown>),
    Statement,
    Returned {
        value: Json,
        instances: Vec<SentInstance>,
    },
    Raised(Thrown),
    Missing(Missing),
    Fault(String),
}

#[derive(Deserialize)]
struct SentInstance {
    class: String,
    text: Option<String>,
    has_own_text: bool,
    fields: Vec<(String, Json)>,
}

pub fn run(program: &RunnableProgram<'_>, request: &Request) -> Result<Observation, Fault> {
    let Action::Call {
        script,
        classes,
        spellings,
    } = &request.action
    else {
        return Err(Fault("the request has no script".to_owned()));
    };
    let code_path = |tree_path: &String| {
        let mut paths = program.source_paths().iter();
        paths
            .find(|(_, known)| *known == tree_path)
            .map(|(path, _)| path)
    };
    let homes = classes
        .iter()
        .filter_map(|(name, path)| Some((name.clone(), json!(code_path(path)?))));
    let orders = json!({
        "statements": Vec::from_iter(script.statements.iter().map(|statement| &statement.text)),
        "homes": serde_json::Map::from_iter(homes),
        "spellings": spellings,
        "main": program.main_path(),
    });
    let plan = ProcessPlan {
        environment: vec![("GRADER_IMPORTS".to_owned(), "grader_case".to_owned())],
        ..ProcessPlan::default()
    };
    let mut host = host::start(program, request, "grader_call", plan, orders)?;
    let mut observation = Observation::new(Ending::Exited(0));
    let mut has_started = false;
    observation.ending = loop {
        let message = match host.next_report()? {
            Report::Message(message) => message,
            Report::Stdout(bytes) if observation.add_output(&bytes, &request.limits) => continue,
            Report::Stdout(_) => break Ending::Stopped(Limit::Output),
            Report::Stderr(bytes) => {
                observation.add_stderr(&bytes);
                continue;
            }
            Report::Ended(ending) if has_started => break ending,
            Report::Ended(_) => {
                let printed = text::excerpt(&text::from_output(&observation.stderr), 4);
                return Err(Fault(format!("Python could not start: {printed}")));
            }
        };
        match message {
            Message::Started => has_started = true,
            Message::Loaded(skipped) => {
                observation.skipped_on_loading = skipped
                    .into_iter()
                    .map(|thrown| program.with_tree_paths(thrown))
                    .collect();
                host.process.watch(request.limits);
            }
            Message::Statement => observation.statements_at.push(observation.stdout.len()),
            Message::Returned { value, instances } => {
                let value = returned(&value, instances).filter(Value::is_well_formed);
                break Ending::Returned(
                    value.ok_or(Fault("a returned value could not be read".to_owned()))?,
                );
            }
            Message::Raised(thrown) => break Ending::Threw(program.with_tree_paths(thrown)),
            Message::Missing(missing) => break Ending::Missing(missing),
            Message::Fault(cause) => return Err(Fault(cause)),
        }
    };
    host.process.kill();
    if matches!(observation.ending, Ending::Threw(_)) {
        host.process.folder().ensure_disk_had_room()?;
    }
    Ok(observation)
}

fn returned(sent: &Json, sent_instances: Vec<SentInstance>) -> Option<Value> {
    let mut instances = Vec::new();
    for SentInstance {
        class,
        text,
        has_own_text,
        fields,
    } in sent_instances
    {
        let field = |(name, sent): (String, Json)| {
            Some(Field {
                name,
                type_name: String::new(),
                value: value(&sent)?,
            })
        };
        instances.push(Instance {
            class,
            has_own_text,
            text,
            fields: fields.into_iter().map(field).collect::<Option<_>>()?,
        });
    }
    let root = value(sent)?;
    Some(if instances.is_empty() {
        root
    } else {
        Value::WithInstances {
            root: root.into(),
            instances,
        }
    })
}

/// Reads a value as `host/grader_values.py` writes it.
fn value(sent: &Json) -> Option<Value> {
    let (kind, content) = match sent {
        Json::Null => return Some(Value::Null),
        Json::Bool(truth) => return Some(Value::Bool(*truth)),
        Json::Number(number) => return number.as_i64().map(Value::Int),
        Json::String(text) => return Some(Value::Text(text.clone())),
        _ => (sent.get(0)?.as_str()?, sent.get(1)?),
    };
    if let Some(text) = content.as_str() {
        return Some(match kind {
            "float" => Value::Float(text.parse().ok()?),
            "int" => Value::BigInt(text.to_owned()),
            "object" => Value::Object(text.to_owned()),
            "opaque" => Value::Opaque(text.to_owned()),
            "instance" => Value::Instance(text.parse().ok()?),
            "void" => Value::Void,
            _ => Value::CutOff,
        });
    }
    let items: Vec<Value> = content
        .as_array()?
        .iter()
        .map(value)
        .collect::<Option<_>>()?;
    let content = match kind {
        "set" => Value::Set(items),
        "dict" => {
            let mut items = items.into_iter();
            let entries = std::iter::from_fn(|| items.next().zip(items.next())).collect();
            Value::Map {
                entries,
                text: sent.get(2)?.as_str()?.to_owned(),
            }
        }
        _ => Value::List(items),
    };
    Some(Value::Typed {
        type_name: kind.to_owned(),
        content: content.into(),
    })
}
