//! Reads a request's body, within limits of size and time.

use std::time::Duration;

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use tokio_stream::StreamExt;

use super::refusal::{Answer, Refusal};

pub const MAX_BYTES: usize = 4 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

/// A body of JSON.
pub struct Asked<T>(pub T);

impl<T: DeserializeOwned, State: Sync> FromRequest<State> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &State) -> Answer<Self> {
        serde_json::from_slice(&bytes(request).await?)
            .map(Self)
            .map_err(|error| Refusal::input(format!("the request does not read: {error}")))
    }
}

pub async fn bytes(request: Request) -> Answer<Vec<u8>> {
    tokio::time::timeout(PATIENCE, gather(request)).await.unwrap_or_else(|_| {
        let message = format!("a request must arrive within {} seconds", PATIENCE.as_secs());
        Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, message))
    })
}

/// A body that is too large is read to its end and dropped, or a client that is still sending would see
/// a broken connection instead of the answer.
async fn gather(request: Request) -> Answer<Vec<u8>> {
    let (mut chunks, mut bytes, mut length) = (request.into_body().into_data_stream(), Vec::new(), 0usize);
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| Refusal::input(format!("the request broke off: {error}")))?;
        length = length.saturating_add(chunk.len());
        if length <= MAX_BYTES {
            bytes.extend_from_slice(&chunk);
        }
    }
    if length > MAX_BYTES {
        let message = format!("a request may have at most {} MiB", MAX_BYTES >> 20);
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
}
