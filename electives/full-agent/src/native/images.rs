//! s02's `read_file`, which now hands an image to the model. If the model cannot see, its adapter
//! puts a note in the image's place.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD};
use models::{Content, Output, Status};
use s01_loop::Workspace;
use s02_tools::{Effect, ReadFile, Tool};

/// In base64 this is 5 MiB, the most that every vendor takes.
const MAX_BYTES: u64 = 15 * 1024 * 1024 / 4;

pub(super) struct WithImages(pub(super) ReadFile);

#[async_trait]
impl Tool for WithImages {
    type Args = <ReadFile as Tool>::Args;

    fn name(&self) -> &str {
        self.0.name()
    }

    fn description(&self) -> &str {
        "Read a text file, or look at an image."
    }

    fn effect(&self, args: &Self::Args) -> Effect {
        self.0.effect(args)
    }

    async fn run(&self, args: Self::Args) -> Result<Output> {
        let effect = self.effect(&args);
        match (self.0.run(args).await, effect) {
            (Err(not_text), Effect::Read(path)) => match image(&self.0.0, &path) {
                Some(image) => Ok(Output { status: Status::Ok, content: vec![image?] }),
                None => Err(not_text),
            },
            (outcome, _) => outcome,
        }
    }
}

/// `None` if the file is no image. Its first bytes say so, since a name may be wrong.
fn image(workspace: &Workspace, path: &Path) -> Option<Result<Content>> {
    let path = workspace.resolve(path.to_str()?).ok().filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_BYTES + 1).read_to_end(&mut bytes).ok()?;
    imagesize::image_type(&bytes).ok()?;
    Some(encode(&bytes).context("cannot show this image"))
}

fn encode(bytes: &[u8]) -> Result<Content> {
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over the limit of {MAX_BYTES} bytes");
    Content::image("an image", STANDARD.encode(bytes))
}
