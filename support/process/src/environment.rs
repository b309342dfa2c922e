//! What a server may inherit.
//!
//! A child gets our whole environment unless we say otherwise, the model's key included. A list of
//! secrets to leave out could never be complete, so this is a list of what to keep. It cannot be
//! empty: without `SYSTEMROOT` a Windows program has no network, and without `APPDATA`, no `npx`.

use std::ffi::OsString;

const EVERYWHERE: &str = "AGENT_HOME HOME LANG LANGUAGE LC_ALL LC_CTYPE LOGNAME PATH SHELL TEMP \
    TERM TMP TMPDIR TZ USER XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR";

/// On a school or office network, nothing can be downloaded without these.
const NETWORK: &str = "ALL_PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS \
    REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE";

/// Where the screen is. Without these, a server cannot open a browser on Linux.
const DESKTOP: &str = "DBUS_SESSION_BUS_ADDRESS DISPLAY PLAYWRIGHT_BROWSERS_PATH WAYLAND_DISPLAY \
    WSL_DISTRO_NAME WSL_INTEROP XAUTHORITY XDG_CONFIG_DIRS XDG_CURRENT_DESKTOP XDG_DATA_DIRS \
    XDG_SESSION_TYPE XDG_STATE_HOME";

/// Where the container engine is. Without these, `docker run` reaches another one, or none.
const CONTAINERS: &str = "CONTAINER_CONNECTION CONTAINER_HOST DOCKER_API_VERSION DOCKER_CERT_PATH \
    DOCKER_CONFIG DOCKER_CONTEXT DOCKER_HOST DOCKER_TLS DOCKER_TLS_VERIFY";

const WINDOWS: &str = "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA NUMBER_OF_PROCESSORS OS \
    PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 \
    SYSTEMDRIVE SYSTEMROOT USERNAME USERPROFILE WINDIR";

/// The few variables of ours that any program needs. Use it after `env_clear`.
pub fn base_environment() -> Vec<(OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)).collect()
}

fn is_kept(name: &str) -> bool {
    // Windows writes `Path` and `SystemRoot`; Unix has `https_proxy`.
    let mut kept = [EVERYWHERE, NETWORK, DESKTOP, CONTAINERS, WINDOWS]
        .into_iter()
        .flat_map(str::split_whitespace);
    kept.any(|kept| kept.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launcher_keeps_what_it_needs_and_no_key_gets_through() {
        for name in ["PATH", "Path", "PATHEXT", "APPDATA", "SystemRoot", "https_proxy", "LC_ALL"] {
            assert!(is_kept(name), "{name}");
        }
        for name in ["SOME_API_KEY", "GITHUB_TOKEN", "SSH_AUTH_SOCK", "NODE_OPTIONS", "LD_PRELOAD"]
        {
            assert!(!is_kept(name), "{name}");
        }
    }

    #[test]
    fn a_server_finds_the_screen_and_docker_but_not_a_registrys_password() {
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DOCKER_HOST", "DOCKER_CONTEXT"] {
            assert!(is_kept(name), "{name}");
        }
        for name in ["DOCKER_AUTH_CONFIG", "DOCKER_PASSWORD", "CONTAINER_PASSPHRASE"] {
            assert!(!is_kept(name), "{name}");
        }
    }
}
