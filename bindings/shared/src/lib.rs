//! What the C and Python bindings share: options by name, keys, one generic call, and one pool of threads.

mod options;
mod pool;
mod scheme;

pub use options::{EquationOptions, PointOptions};
pub use pool::Pool;
pub use scheme::{KeyOptions, Report, bytes_or_json, key_warnings, of_points, read_kzg_setup};
