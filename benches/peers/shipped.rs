//! A program with link-time optimisation beside its own build, and a check for secrets beside the plain list.

use crate::corpus;
use crate::measure::{Goal, print_row, usage};
use crate::support::{BINARY, Sandbox, llvm_folder};

const MAIN: &str = "#include \"zlib.h\"
int main(int count, char **words) {
  unsigned char packed[999];
  uLongf size = sizeof packed;
  return compress(packed, &size, (Bytef *)words[0], count);
}
";

const FILES: &str = "main.c adler32.c compress.c crc32.c deflate.c trees.c zutil.c";

fn branchwise(sandbox: &Sandbox, cache: &str, arguments: &[&str]) -> std::time::Duration {
    let [folder, cache] = ["project", cache].map(|name| sandbox.path(name).display().to_string());
    usage(&[&["env", "-C", &folder, &format!("XDG_CACHE_HOME={cache}"), BINARY], arguments].concat()).processor_time
}

fn with_zlib() -> Sandbox {
    let sandbox = Sandbox::with("project/main.c", MAIN);
    sandbox.copy_files(&corpus::zlib(), "project");
    sandbox
}

fn linked(lto: &str) {
    let sandbox = with_zlib();
    let clang = format!("{}/clang -O2 -flto={lto}", llvm_folder(22));
    let (compile, link) = (format!("{clang} -c {FILES}"), format!("{clang} -fuse-ld=lld *.o -o program"));
    let build = format!("{compile} && {link}");
    let listing = branchwise(&sandbox, "cache", &["branches", ".", "--build", &build]);
    let story =
        branchwise(&sandbox, "cache", &["explain", ".", "--build", &build, "--at=deflate.c:926", "--no-remedies"]);
    let folder = sandbox.path("project").display().to_string();
    let [compile, link] =
        [compile, link].map(|command| usage(&["env", "-C", &folder, "sh", "-c", &command]).processor_time);
    print_row(
        (&format!("its build, zlib with -flto={lto}"), compile + link),
        ("`branches .`", listing),
        Goal::AtMost(3.0),
        None,
    );
    print_row(("its link", link), ("then a story", story), Goal::AtMost(1.0), None);
}

fn secrets() {
    let sandbox = with_zlib();
    let list = ["branches", "adler32.c", "crc32.c"];
    let plain = branchwise(&sandbox, "cache", &list);
    let check = [&list[..], &["--secret=adler32_z:*buf", "--secret=crc32_z:*buf"]].concat();
    print_row(
        ("`branches`, zlib's checksums", plain),
        ("with `--secret`", branchwise(&sandbox, "other-cache", &check)),
        Goal::AtMost(1.5),
        None,
    );
}

pub fn run() {
    linked("thin");
    linked("full");
    secrets();
}
