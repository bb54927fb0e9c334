//! Keeps other sites away from the server, and the page away from other sites.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::{Answer, Refusal};

const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];

/// With trusted types required and none made, the browser refuses to turn any string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn admit(request: Request, next: Next) -> Response {
    let mut response = match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap) -> Answer<()> {
    let forbidden = |message| Refusal::new(StatusCode::FORBIDDEN, message);
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let host = match hosts[..] {
        [Ok(host)] if is_own(host) => host,
        _ => return Err(forbidden("the Host must be 127.0.0.1 or localhost")),
    };
    let own_origin = format!("http://{host}");
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != own_origin) {
        return Err(forbidden("the Origin must be this server's own page"));
    }
    Ok(())
}

/// Any port will do, so that the page works through a forwarded one.
fn is_own(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    OWN_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name)) && port.parse::<u16>().is_ok()
}
