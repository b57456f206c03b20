//! The flags that choose what a compiler writes. They are left out, so that nothing is written into the user's tree.

/// Each takes the next word as its value.
const WITH_VALUE: [&str; 18] = [
    "-index-store-path",
    "-o",
    "--output",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
    "--serialize-diagnostics",
    "-serialize-diagnostics",
    "-gen-cdb-fragment-path",
    "-dependency-file",
    "-dependency-dot",
    "-dumpdir",
    "-aux-info",
];

const ALONE: [&str; 16] = [
    "--precompile",
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-MD",
    "-MMD",
    "-MP",
    "--write-dependencies",
    "--write-user-dependencies",
    "-emit-llvm",
    "-fsyntax-only",
    "-fstack-usage",
    "-ftest-coverage",
    "--",
];

const BY_THEIR_START: [&str; 24] = [
    "-fmodules-cache-path=",
    "-fcrash-diagnostics-dir",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "--output=",
    "--emit=",
    "--out-dir=",
    "--error-format=",
    "--json=",
    "--serialize-diagnostics=",
    "-ftime-trace",
    "-gsplit-dwarf",
    "-fsave-optimization-record",
    "-foptimization-record-",
    "-save-temps",
    "--save-temps",
    "-save-stats",
    "-fproc-stat-report",
    "-fmodule-output",
    "-fdump-",
    "-fdiagnostics-color",
    "-fcolor-diagnostics",
];

/// Each hands its next word to another program.
const RELAYS: [&str; 5] = ["-Xclang", "-Xpreprocessor", "-Xarch_device", "-Xarch_host", "-mllvm"];

pub(super) fn takes_a_value(flag: &str) -> bool {
    WITH_VALUE.contains(&flag)
}

fn is_output(flag: &str) -> bool {
    let is_joined_output = flag.starts_with("-o") && flag.contains(['.', '/']) && !flag.contains('=');
    ALONE.contains(&flag) || BY_THEIR_START.iter().any(|start| flag.starts_with(start)) || is_joined_output
}

pub fn without_outputs(flags: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        if RELAYS.contains(&flag.as_str()) {
            let Some(value) = flags.next() else { break };
            // The preprocessor's own -MD takes a file, which the driver's does not.
            let takes_a_file = flag == "-Xpreprocessor" && ["-MD", "-MMD"].contains(&value.as_str());
            if flag != "-mllvm" && (WITH_VALUE.contains(&value.as_str()) || takes_a_file) {
                flags.nth(1);
            } else if flag == "-mllvm" || !is_output(value) {
                kept.extend([flag.clone(), value.clone()]);
            }
        } else if WITH_VALUE.contains(&flag.as_str()) {
            flags.next();
        } else if let Some(list) = flag.strip_prefix("-Wp,") {
            kept.extend(for_the_preprocessor(list));
        } else if flag == "--coverage" || flag == "-coverage" {
            // The counters are code, and stay. The notes file is not.
            kept.push("-fprofile-arcs".into());
        } else if !is_output(flag) {
            kept.push(flag.clone());
        }
    }
    kept
}

fn for_the_preprocessor(list: &str) -> Option<String> {
    let mut kept = Vec::new();
    let mut words = list.split(',');
    while let Some(word) = words.next() {
        if ["-MD", "-MMD"].contains(&word) || WITH_VALUE.contains(&word) {
            words.next();
        } else if !is_output(word) {
            kept.push(word);
        }
    }
    (!kept.is_empty()).then(|| format!("-Wp,{}", kept.join(",")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_output_goes_and_what_bears_on_the_code_stays() {
        let given = "-O2 -oa.o -Wp,-DX,-MMD,a.d,-MP -Wp,-MD,b.d -Xclang -dependency-file -Xclang c.d -MJ a.json \
            -Xpreprocessor -MD -Xpreprocessor d.d -gsplit-dwarf -g --coverage -mllvm -o -save-temps=obj -DY=save-temps";
        let kept = without_outputs(&given.split_whitespace().map(String::from).collect::<Vec<_>>());
        assert_eq!(kept.join(" "), "-O2 -Wp,-DX -g -fprofile-arcs -mllvm -o -DY=save-temps");
    }
}
