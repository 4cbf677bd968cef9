//! The planner's behaviour, checked against brute force that shares nothing with it.

mod cases;
mod constraints;
mod keep;
mod methods;
mod oracle;
mod priorities;
mod properties;
mod rounds;
mod samples;
mod tangled;
mod theory;
mod triples;
mod tune;
