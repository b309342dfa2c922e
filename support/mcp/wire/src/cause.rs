//! A client puts each failure into words for the model. A host that restarts servers and logs in
//! needs the error itself.
//!
//! Calls share a client and run side by side, so the error cannot be left in the client. It goes to
//! whoever is awaiting that very call.

use std::sync::mpsc;

use rmcp::ServiceError;

tokio::task_local! {
    static LISTENER: Box<dyn Fn(&ServiceError) + Send>;
}

/// Shows `error` to the `with_failure` round this call, if there is one.
pub fn note_failure(error: &ServiceError) {
    let _ = LISTENER.try_with(|listener| listener(error));
}

/// Runs `call`. If it notes a failure, also returns what `read` made of that.
pub async fn with_failure<T, Cause: Send + 'static>(
    call: impl Future<Output = T>,
    read: fn(&ServiceError) -> Cause,
) -> (T, Option<Cause>) {
    let (tell, told) = mpsc::channel();
    let listener = Box::new(move |error: &ServiceError| drop(tell.send(read(error))));
    (LISTENER.scope(listener, call).await, told.try_iter().last())
}
