//! Why a request got no verdict. Both transports take their codes from the one table here.

use crate::answer::Problem;
use axum::http::StatusCode;
use std::fmt::Display;
use tonic::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    BadRequest,
    /// Bytes that no working client sends, such as broken protobuf. gRPC prescribes the code for this and the next.
    BadFraming,
    WrongMessageCount,
    Unauthenticated,
    NotFound,
    MethodNotAllowed,
    TooSlow,
    TooLarge,
    UnsupportedMediaType,
    Internal,
    NotImplemented,
    Overloaded,
    Draining,
    DeadlineExceeded,
}

impl ErrorKind {
    const fn wire(self) -> (StatusCode, Code, &'static str) {
        match self {
            Self::BadRequest => (StatusCode::BAD_REQUEST, Code::InvalidArgument, "bad_request"),
            Self::BadFraming => (StatusCode::BAD_REQUEST, Code::Internal, "bad_request"),
            Self::WrongMessageCount => (StatusCode::BAD_REQUEST, Code::Unimplemented, "bad_request"),
            Self::Unauthenticated => (StatusCode::UNAUTHORIZED, Code::Unauthenticated, "unauthenticated"),
            Self::NotFound => (StatusCode::NOT_FOUND, Code::Unimplemented, "not_found"),
            Self::MethodNotAllowed => (StatusCode::METHOD_NOT_ALLOWED, Code::Unimplemented, "method_not_allowed"),
            Self::TooSlow => (StatusCode::REQUEST_TIMEOUT, Code::DeadlineExceeded, "too_slow"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, Code::ResourceExhausted, "too_large"),
            Self::UnsupportedMediaType => {
                (StatusCode::UNSUPPORTED_MEDIA_TYPE, Code::Unimplemented, "unsupported_media_type")
            }
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, Code::Internal, "internal"),
            Self::NotImplemented => (StatusCode::NOT_IMPLEMENTED, Code::Unimplemented, "not_implemented"),
            Self::Overloaded => (StatusCode::SERVICE_UNAVAILABLE, Code::Unavailable, "overloaded"),
            Self::Draining => (StatusCode::SERVICE_UNAVAILABLE, Code::Unavailable, "draining"),
            Self::DeadlineExceeded => (StatusCode::GATEWAY_TIMEOUT, Code::DeadlineExceeded, "deadline_exceeded"),
        }
    }

    pub const fn http_status(self) -> StatusCode {
        self.wire().0
    }

    /// The `code` of a problem, and the `outcome` in logs and metrics.
    pub(crate) const fn name(self) -> &'static str {
        self.wire().2
    }

    pub(crate) fn because(self, detail: impl Display) -> ApiError {
        ApiError { kind: self, detail: detail.to_string(), field: None, accepted: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ApiError {
    pub(crate) kind: ErrorKind,
    /// May quote the request, so it goes to the caller and not to the log.
    pub(crate) detail: String,
    field: Option<String>,
    accepted: Vec<String>,
}

pub(crate) type Result<T, E = ApiError> = std::result::Result<T, E>;

impl ApiError {
    pub(crate) fn bad_field(field: impl Display, cause: impl Display) -> Self {
        ErrorKind::BadRequest.because(format_args!("{field}: {cause}")).in_field(field)
    }

    pub(crate) fn panicked() -> Self {
        ErrorKind::Internal.because("the service failed on this request; nothing was decided")
    }

    pub(crate) fn in_field(self, field: impl Display) -> Self {
        Self { field: Some(field.to_string()), ..self }
    }

    pub(crate) fn accepting(self, accepted: impl IntoIterator<Item: Display>) -> Self {
        let accepted: Vec<String> = accepted.into_iter().map(|value| value.to_string()).collect();
        Self { detail: format!("{}; accepted: {}", self.detail, accepted.join(", ")), accepted, ..self }
    }

    pub(crate) fn into_problem(self) -> Problem {
        let status = self.kind.http_status();
        Problem {
            title: status.canonical_reason().unwrap_or_default().into(),
            status: status.as_u16(),
            code: self.kind.name().into(),
            detail: self.detail,
            field: self.field,
            accepted: self.accepted,
        }
    }

    pub(crate) fn into_status(self) -> tonic::Status {
        tonic::Status::new(self.kind.wire().1, self.detail)
    }
}

impl From<pointgate_core::Error> for ApiError {
    fn from(error: pointgate_core::Error) -> Self {
        match error {
            pointgate_core::Error::BadOption { option, message, accepted, .. } => {
                Self { kind: ErrorKind::BadRequest, detail: message, field: Some(option.into()), accepted }
            }
            other => ErrorKind::Internal.because(other),
        }
    }
}

/// The start of a caller's text, short enough to quote back.
pub(crate) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(64)]
}
