//! Tests of the real binary. Those that need other programs are ignored unless run by `tests/run`.

mod agreement;
mod bad_input;
mod checks;
mod choices;
mod cmov;
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod corpus;
mod corpus_tools;
mod execz;
mod following;
mod formats;
mod gpu_inputs;
mod guards;
mod ir;
mod jumps;
mod large;
mod layers;
mod lessons;
mod manual;
mod meaning;
mod nothing_lost;
mod other_programs;
mod patches;
mod paths;
mod projects;
mod release;
mod remedies;
mod saving;
mod screen;
mod sessions;
mod source;
mod support;
mod tail_dup;
mod teaching;
mod terminal;
mod verdicts;
