//! The answer to a request that is not served: a status, and one line under `error`.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use queens::ErrorKind;
use serde_json::{Value, json};

#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    pub message: String,
}

pub type Answer<T = Json<Value>> = Result<T, Refusal>;

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<queens::Error> for Refusal {
    fn from(error: queens::Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::input(error.to_string()),
            _ => Self::machine(error.to_string()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}
