//! What the C and Python bindings share: options by name, one report for every call, and one pool of threads.

mod opening;
mod options;
mod pool;
mod report;

pub use opening::opening;
pub use options::{EquationOptions, KeyOptions, Options, PointOptions};
pub use pool::Pool;
pub use report::{Invalid, Report};
