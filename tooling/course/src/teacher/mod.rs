//! The commands for whoever runs the class, or keeps the course.

pub(crate) mod grade;
pub(crate) mod list;
pub(crate) mod measure;
mod mistakes;
mod one_judge;
mod report;
mod submission;
mod unzip;
pub(crate) mod verify;
