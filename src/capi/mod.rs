//! The C boundary: handles, argument checks and status codes. No storage logic.
