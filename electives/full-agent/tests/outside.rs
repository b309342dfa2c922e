//! The real job, with two official servers. Run by `.ci/outside-tests`.
#![cfg(unix)]

#[path = "it/real_job.rs"]
mod real_job;

use real_job::Server;
use serde_json::json;

#[test]
#[ignore = "needs git, mcp-server-filesystem and mcp-server-git"]
fn a_real_job_with_the_official_filesystem_and_git_servers() {
    real_job::run(
        Server {
            entry: json!({"command": "mcp-server-filesystem", "args": ["${CLAUDE_PROJECT_DIR}"]}),
            tool: "read_text_file",
            arguments: json!({"path": "total.sh"}),
            returns: r#""text":"total() {"#,
        },
        Server {
            entry: json!({"command": "mcp-server-git"}),
            tool: "git_diff_unstaged",
            arguments: json!({"repo_path": "."}),
            returns: "+total() { echo $(( $1 + $2 )); }",
        },
    );
}
