//! A server's greeting says whether it has tools. One that has none must not be asked, as it may
//! hang or exit. But some servers forget to declare anything, and then there is nothing to lose.

use rmcp::{Peer, RoleClient};

pub(crate) fn is_worth_asking(server: &Peer<RoleClient>) -> bool {
    server.peer_info().is_some_and(|info| {
        let declared = &info.capabilities;
        declared.tools.is_some() || (declared.resources.is_none() && declared.prompts.is_none())
    })
}

pub(crate) fn point_out(name: &str, server: &Peer<RoleClient>) {
    if server.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
        let fault = "does not declare `tools` in its capabilities";
        if is_worth_asking(server) {
            let what = format!("{fault}. It is asked for them anyway; other hosts may not ask");
            wire::mended(name, wire::MendKind::Undeclared, &what);
        } else {
            terminal::note(format!("server `{name}` {fault}, so it is not asked for any"));
        }
    }
}
