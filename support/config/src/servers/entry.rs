//! From one entry of a config file to how its server is started.
//!
//! Keys that we do not know are ignored: they belong to other hosts that share the file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};

use serde_json::Value;

use super::env_file;
use super::fields::Fields;
use super::secrets::Secrets;
use crate::json::error::quoted;
use crate::{Document, Error, Launch, Remote, ServerEntry, Stdio, Variables};

const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

pub(super) fn looks_like_entry(value: &Value) -> bool {
    URL_KEYS.iter().chain(&["command"]).any(|key| value[key].is_string())
}

/// Never fails: what is wrong goes into `launch`, and the file's other servers still start.
pub(super) fn read(
    document: &Document,
    map: &[&str],
    name: &str,
    written: &Value,
    variables: &Variables,
) -> ServerEntry {
    let mut fields = Fields::new(document, [map, &[name]].concat(), variables);
    let launch = launch(&mut fields, name, variables);

    let mut secrets: Secrets = fields.into_secrets();
    secrets.scan_written(written);
    if let Ok(launch) = &launch {
        secrets.scan_launch(launch);
    }
    ServerEntry {
        name: name.to_owned(),
        file: document.path().to_owned(),
        disabled: written["disabled"] == true || written["enabled"] == false,
        launch: launch.map_err(|error| error.to_string()),
        written: written.clone(),
        inputs: inputs_used_by(written, variables),
        secrets: secrets.longest_first(),
    }
}

/// An input's default is written elsewhere in the file, but it decides what the entry runs.
fn inputs_used_by(written: &Value, variables: &Variables) -> BTreeMap<String, Value> {
    let text = written.to_string();
    let any = text.contains("input:") || text.contains("user_config.");
    let defaults = variables.inputs.iter().filter(|(_, input)| any && !input["default"].is_null());
    defaults.map(|(id, input)| (id.clone(), input["default"].clone())).collect()
}

impl ServerEntry {
    /// All that the file says about how to start this server: what a user is asked to agree to.
    pub fn terms(&self) -> Value {
        if self.inputs.is_empty() {
            return self.written.clone();
        }
        serde_json::json!({"entry": self.written, "inputs": self.inputs})
    }
}

fn launch(fields: &mut Fields, name: &str, variables: &Variables) -> Result<Launch, Error> {
    fields.check_shape()?;
    if name.trim().is_empty() {
        return Err(fields.error(&[], "a server needs a name"));
    }
    let url_key = URL_KEYS.into_iter().find(|key| fields.has(key));
    let type_key = if fields.has("type") { "type" } else { "transport" };
    let kind =
        fields.string(type_key)?.map(|kind| kind.to_lowercase().replace(['-', '_', ' '], ""));
    match (kind.as_deref(), url_key) {
        (None, Some(_)) if fields.has("command") => {
            Err(fields
                .error(&[], "the entry has both `command` and `url`; remove one, or set `type`"))
        }
        (None, None) if !fields.has("command") => {
            Err(fields.error(&[], "the entry needs a `command` to run or a `url` to reach"))
        }
        (None, None) | (Some("stdio" | "local"), _) => stdio(fields, variables).map(Launch::Stdio),
        (Some("http" | "streamablehttp"), _) => remote(fields, url_key).map(Launch::Http),
        (Some("sse"), _) => remote(fields, url_key).map(Launch::Sse),
        // Cursor's files give no type. By custom, the older transport is served at /sse.
        (None, Some(_)) => remote(fields, url_key).map(|remote| {
            let path = remote.url.split(['?', '#']).next().unwrap_or_default();
            let is_sse = path.trim_end_matches('/').ends_with("/sse");
            if is_sse { Launch::Sse(remote) } else { Launch::Http(remote) }
        }),
        (Some(_), _) => Err(fields.error(
            &[type_key],
            format!("this transport is not supported; `{type_key}` must be stdio, http or sse"),
        )),
    }
}

fn stdio(fields: &mut Fields, variables: &Variables) -> Result<Stdio, Error> {
    let home = variables.plugin_root.as_ref().unwrap_or(&variables.workspace);
    let Some(command) = fields.path("command")? else {
        return Err(fields.error(&["command"], "a stdio server needs a `command`"));
    };
    let cwd = fields.path("cwd")?.map(|cwd| within(home, &cwd));

    let mut env = variables.exported();
    if let Some(file) = fields.path("envFile")? {
        let pairs = env_file::read(&within(home, &file));
        env.extend(pairs.map_err(|why| fields.error(&["envFile"], format!("`envFile` {why}")))?);
    }
    for (name, value) in fields.map("env")? {
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(
                fields.error(&["env", &name], "a variable's name cannot be empty or hold =")
            );
        }
        env.insert(name, value);
    }
    Ok(Stdio {
        command: anchored(command, cwd.as_ref().unwrap_or(home)),
        args: fields.arguments(&env)?,
        env,
        cwd: cwd.unwrap_or_else(|| variables.workspace.clone()),
    })
}

/// `./server` means the one beside the config, wherever the host was started. A bare name is left
/// for `PATH`, and so is a misplaced line such as `npx -y @scope/name`, for the error to be clear.
fn anchored(command: String, folder: &Path) -> String {
    let path = within(folder, &command);
    let first_word = command.split(' ').next().unwrap_or_default();
    if first_word.contains(is_separator) || (command.contains(is_separator) && path.exists()) {
        return path.to_string_lossy().into_owned();
    }
    command
}

/// `folder/path` without the `./`; just `path` if that is absolute.
pub(super) fn within(folder: &Path, path: &str) -> PathBuf {
    folder.join(path.strip_prefix("./").unwrap_or(path))
}

fn remote(fields: &mut Fields, url_key: Option<&str>) -> Result<Remote, Error> {
    let key = url_key.unwrap_or("url");
    let Some(url) = fields.string(key)?.map(|url| url.trim().to_owned()) else {
        return Err(fields.error(&[], "a remote server needs a `url`"));
    };
    let is_web = url.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].contains(&scheme.to_lowercase().as_str())
            && rest.starts_with(|c| !"/?#:".contains(c))
    });
    if !is_web || url.contains(char::is_control) {
        return Err(fields.error(&[key], format!("`{key}` must be http:// or https:// and a host")));
    }

    let mut headers = BTreeMap::new();
    for (name, value) in fields.map("headers")? {
        let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
        // A token read from a file often ends in a newline. One in the middle would end the header.
        let value = value.trim().to_owned();
        let problem = if name.is_empty() || !name.chars().all(is_token) {
            "is not a legal header name"
        } else if value.contains(|c: char| c.is_control() && c != '\t') {
            "holds a line break or control character, which a header cannot"
        } else if value.contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{feff}']) {
            "holds a no-break or invisible space, as text copied from a web page may; retype it"
        } else {
            headers.insert(name, value);
            continue;
        };
        let keys = ["headers", &name];
        return Err(fields.error(&keys, format!("{} {problem}", quoted(&keys))));
    }
    Ok(Remote { url, headers })
}
