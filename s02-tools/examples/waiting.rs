//! All the async Rust that this course uses. docs/async.md walks through it.
//!
//!     cargo run -p s02-tools --example waiting

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    println!("# a future");
    a_future_does_nothing_alone().await;
    println!("\n# side by side");
    side_by_side().await;
    println!("\n# dropped");
    dropping_cancels().await;
    println!("\n# in a trait");
    let cook: Box<dyn Cook> = Box::new(Kettle);
    println!("{}", cook.make().await);
}

/// Work that has to wait a few times, as it would for a model or a server.
async fn make(drink: &str, waits: usize) -> String {
    println!("start {drink}");
    for _ in 0..waits {
        tokio::task::yield_now().await;
    }
    println!("end   {drink}");
    format!("a cup of {drink}")
}

async fn a_future_does_nothing_alone() {
    let future = make("tea", 1);
    println!("nothing has started");
    let cup = future.await;
    println!("{cup}");
}

async fn side_by_side() {
    let cups = join_all([make("tea", 5), make("milk", 1)]).await;
    println!("{cups:?}");
}

async fn dropping_cancels() {
    let stop = CancellationToken::new();
    let ctrl_c = stop.clone();
    tokio::spawn(async move { ctrl_c.cancel() });

    let cup = stop.run_until_cancelled(make("tea", 5)).await;
    println!("{cup:?}");
}

#[async_trait]
trait Cook: Send + Sync {
    async fn make(&self) -> String;
}

struct Kettle;

#[async_trait]
impl Cook for Kettle {
    async fn make(&self) -> String {
        make("tea", 1).await
    }
}
