//! Other randomizers' logic, translated to Rado source.

mod randovania;

pub use randovania::randovania;

use crate::kit::DataError;

type Result<T, E = DataError> = std::result::Result<T, E>;
