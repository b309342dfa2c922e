//! write-a-server
