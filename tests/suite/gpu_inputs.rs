//! What a GPU engineer has in hand: a HIP build, a code object, and Triton's cache.

use std::process::Command;

use serde_json::Value;

use crate::projects::{files_of, tree, within};
use crate::support::{Sandbox, llvm, llvm_folder, project, run};
use crate::terminal::Terminal;

const CLIP: &str = "template <typename T> __attribute__((device)) inline void clip(T *value, T limit) {
  if (*value > limit) *value = limit;
}
";

const SCALE: &str = "#include \"clip.h\"
__attribute__((global)) void scale(float *pixels, int rounds, float limit) {
  for (int round = 0; round < rounds; round++)
    clip(pixels + round * 64 + __builtin_amdgcn_workitem_id_x(), limit);
}
";

const HIP: [&str; 7] =
    ["-O2", "-x", "hip", "-nogpulib", "-nogpuinc", "--offload-arch=gfx90a", "--offload-arch=gfx1100"];

const MASK: &str = "kernel void mask(global float *pixels, float limit) {
  unsigned i = __builtin_amdgcn_workitem_id_x();
  if (pixels[i] > limit)
    pixels[i] = limit;
}
";

const TRITON_KERNEL: &str = r#"import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def scale(source, target, count):
    lanes = tl.program_id(0) * 256 + tl.arange(0, 256)
    values = tl.load(source + lanes, mask=lanes < count)
    tl.store(target + lanes, values * 2, mask=lanes < count)


signature = {"source": "*fp32", "target": "*fp32", "count": "i32"}
triton.compile(ASTSource(scale, signature), target=GPUTarget("hip", "gfx942", 64))
"#;

fn hip() -> Sandbox {
    let sandbox = Sandbox::with("scale.hip", SCALE);
    sandbox.write("clip.h", CLIP);
    sandbox
}

fn targets(files: &[Value]) -> Vec<&str> {
    files.iter().map(|file| file["target"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs LLVM"]
fn each_offload_architecture_is_answered_and_mcpu_picks_one() {
    let sandbox = hip();
    for release in ["19", "22"] {
        let ask = |words: &[&str]| sandbox.run(&[words, &["--format", "json", "--llvm", release, "--"], &HIP].concat());
        let explain = ["explain", "scale.hip", "--at", "clip.h:2", "--no-remedies"];
        for question in [&["branches", "scale.hip"][..], &["report", "scale.hip"], &explain] {
            assert_eq!(targets(&files_of(ask(question))), ["gfx90a", "gfx1100"]);
        }
        assert_eq!(targets(&files_of(ask(&["branches", "scale.hip", "--mcpu", "gfx1100"]))), ["gfx1100"]);
        assert!(ask(&["branches", "scale.hip", "--mcpu", "gfx942"]).refused().contains("gfx90a, gfx1100"));
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_kernel_at_a_glance_has_the_compilers_own_jumps_and_registers() {
    let sandbox = hip();
    let flags = [&HIP[..6], &["-fno-unroll-loops", "-fno-vectorize"]].concat();
    let glance =
        sandbox.run(&[&["glance", "scale.hip", "--format", "json", "--llvm", "22", "--"], &flags[..]].concat());
    let kernel = files_of(glance)[0]["kernels"][0].clone();
    let file = sandbox.path("scale.hip");
    let real =
        llvm("clang", 22, &[&flags[..], &["--cuda-device-only", "-S", file.to_str().unwrap(), "-o", "-"]].concat(), "")
            .ok();
    assert!(real.contains(&format!("; NumVgprs: {}\n", kernel["figures"]["VGPRs"])));
    assert!(real.contains(&format!("; Occupancy: {}\n", kernel["figures"]["occupancy"])));
    let jumps = kernel["jumps"].as_array().unwrap();
    assert_eq!(jumps.len(), real.matches("s_cbranch").count());
    let first = &jumps[0];
    assert!(
        first["divergence"] == "divergent" && first["loop_depth"] == 1 && first["test"] == "*value > limit",
        "{first}"
    );
    assert_eq!(first["inlined_at"][0]["line"], 4);
    let instruction = first["instruction"].as_str().unwrap();
    let target = format!("\n{}:", instruction.split(' ').nth(1).unwrap());
    assert!(real.find(&target).unwrap() < real.find(instruction).unwrap());
    assert!(first["reason"].as_str().unwrap().contains("jumps backward"), "{first}");
    assert!(jumps[1..].iter().all(|jump| jump["divergence"] == "uniform"), "{kernel}");
}

#[test]
#[ignore = "needs hipcc and rocPRIM"]
fn a_hipcc_command_on_rocprim_is_listed_and_explained() {
    let code = "#include <hip/hip_runtime.h>\n#include <rocprim/block/block_scan.hpp>\n\
        __global__ void sums(int *values) {\n  using scan = rocprim::block_scan<int, 256>;\n  \
        __shared__ scan::storage_type storage;\n  int value = values[threadIdx.x];\n  \
        scan().inclusive_scan(value, value, storage);\n  values[threadIdx.x] = value;\n}\n\
        void launch(int *values) { sums<<<1, 256>>>(values); }\n";
    let sandbox = Sandbox::with("project/sums.cpp", code);
    let command = "hipcc -std=c++14 --offload-arch=gfx90a -MD -MF sums.d -o sums.o -c sums.cpp";
    let entries = serde_json::json!([{"directory": sandbox.path("project"), "file": "sums.cpp", "command": command}]);
    sandbox.write("project/compile_commands.json", entries.to_string());
    let before = tree(&sandbox.path("project"));
    let listed = within(&sandbox, &["branches", "."]).ok();
    let place = listed.lines().find(|line| line.contains("/rocprim/") && line.contains(": jump")).unwrap();
    let place = place.split(": ").next().unwrap();
    assert!(within(&sandbox, &["explain", "sums.cpp", "--at", place, "--no-remedies"]).ok().contains("(s_cbranch"));
    assert!(before == tree(&sandbox.path("project")));
}

#[test]
#[ignore = "needs LLVM"]
fn a_code_object_and_its_assembly_have_the_same_decision_with_its_source_line() {
    let sandbox = Sandbox::with("mask.cl", MASK);
    let path = |name: &str| sandbox.path(name).to_str().unwrap().to_string();
    let gpu =
        ["-O2", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "-gline-tables-only", &path("mask.cl")];
    for (action, name) in [("-S", "mask.s"), ("-c", "mask.o")] {
        llvm("clang", 22, &[&gpu[..], &[action, "-o", &path(name)]].concat(), "").ok();
        let decision = &sandbox.decisions(name, &["--function", "mask"])[0];
        assert!(decision["verdict"] == "keep" && decision["source"]["line"] == 3, "{decision}");
    }
    let code = run(Command::new(format!("{}/llvm-objdump", llvm_folder(22))).args(["-d", &path("mask.o")]), "").ok();
    let store = code.lines().find(|line| line.contains("global_store")).unwrap();
    let address = store.split("// ").nth(1).unwrap().split(':').next().unwrap();
    let walk = sandbox.run(&["explain", "mask.o", "--pc", &format!("0x{address}")]).ok();
    assert!(walk.contains("; 4: pixels[i] = limit;") && walk.contains("over the budget"), "{walk}");
    Terminal::start(&sandbox, &["mask.o", "--pc", address]).sees("4: pixels[i] = limit;");
    assert!(
        sandbox.run(&["explain", "mask.o", "--pc", "0xffff0"]).refused().contains("no instruction has the address")
    );
    sandbox.run(&["apply", "mask.o", "-o", "mask.o"]).refused();
    llvm("clang", 22, &["-x", "c", "-c", "-", "-o", &path("host.o")], "int x;").ok();
    assert!(sandbox.run(&["report", "host.o"]).refused().contains("Build it with -g"));
}

#[test]
#[ignore = "needs LLVM and Triton"]
fn a_real_triton_cache_opens_with_its_python_beside_the_instructions() {
    let sandbox = Sandbox::with("kernel.py", TRITON_KERNEL);
    let triton = run(&mut Command::new(project(".ci/install-triton")), "").ok();
    let mut python = Command::new("python3");
    python
        .arg(sandbox.path("kernel.py"))
        .env("PYTHONPATH", triton.trim())
        .env("TRITON_CACHE_DIR", sandbox.path("kernels"));
    run(&mut python, "").ok();
    let files = tree(&sandbox.path("kernels"));
    let file = |kind: &str| files.keys().find(|path| path.extension().unwrap() == kind).unwrap().to_str().unwrap();
    let jumps =
        String::from_utf8_lossy(&files[std::path::Path::new(file("amdgcn"))]).matches("s_cbranch_execz").count();
    for input in ["kernels", file("amdgcn"), file("llir"), file("hsaco")] {
        let mut decisions = sandbox.decisions(input, &[]);
        decisions.retain(|decision| decision["pass"] == "execz" && decision["verdict"] == "keep");
        assert!(
            jumps > 0 && decisions.len() == jumps && decisions[0]["source"]["line"] == 10,
            "{input}: {decisions:?}"
        );
        Terminal::start(&sandbox, &[input]).sees("values = tl.load(");
    }
    sandbox.run(&["verify", file("llir")]).ok();
    let listed = sandbox.run(&["branches", "kernels"]);
    assert!(
        listed.stderr.contains("A newer LLVM wrote this input") && listed.stdout.contains("kernel.py:10:"),
        "{listed:?}"
    );
}

#[test]
#[ignore = "needs LLVM"]
fn ir_that_goes_on_through_llc_is_followed_on_the_screen_as_it_is_compiled() {
    let sandbox = Sandbox::with("project/mask.cl", MASK);
    let flags = ["-O2", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "-S", "-emit-llvm", "-o", "-"];
    let ir = llvm("clang", 22, &[&flags[..], &[sandbox.path("project/mask.cl").to_str().unwrap()]].concat(), "").ok();
    let line = ir.lines().position(|line| line.contains("fcmp")).unwrap() + 1;
    sandbox.write("project/mask.ll", ir);
    within(&sandbox, &[&format!("mask.ll:{line}"), "--llvm", "22", "--record", "mask.yaml"]).ok();
    within(&sandbox, &["replay", "mask.yaml", "--html", "mask.html"]).ok();
    let page = std::fs::read_to_string(sandbox.path("project/mask.html")).unwrap();
    assert!(page.contains("class=\"source\"") && page.contains("s_cbranch_execz"), "{page}");
    assert!(!page.contains("what-if"), "{page}");
    within(&sandbox, &["mask.ll", "--pass", "execz", "--llvm", "22", "--record", "one_pass.yaml"]).ok();
}

#[test]
fn a_wait_is_blamed_on_a_load_that_no_call_has_waited_for() {
    let reason_with = |between: &str| {
        let code = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\nshare:\ns_load_dwordx2 s[2:3], s[4:5], 0x10\n{between}\n\
            s_and_saveexec_b64 s[0:1], vcc\ns_cbranch_execz .LBB0_2\ns_waitcnt lgkmcnt(0)\n\
            global_store_dword v0, v1, s[2:3]\n.LBB0_2:\ns_endpgm\n"
        );
        Sandbox::with("share.s", code).run(&["report", "share.s"]).ok()
    };
    assert!(reason_with("ds_write_b32 v1, v2").contains("waits for s_load_dwordx2 at line 3"));
    assert!(reason_with("s_swappc_b64 s[30:31], s[6:7]").contains("waits for earlier memory operations"));
}

#[test]
#[ignore = "needs hipcc"]
fn a_veto_in_a_hip_kernel_is_in_an_object_that_links_with_the_hosts_code() {
    let code = "#include <hip/hip_runtime.h>\n__global__ void scale(float *values) {\n  \
        float value = values[blockIdx.x * blockDim.x + threadIdx.x];\n  \
        if (value > 0) value = value * 3 + 1; else value = value - 2;\n  values[threadIdx.x] = value;\n}\n\
        int main() { scale<<<1, 64>>>(nullptr); }\n";
    let sandbox = Sandbox::with("project/scale.hip", code);
    let command = "hipcc -O2 --offload-arch=gfx90a -c scale.hip -o scale.o";
    let entries = serde_json::json!([{"directory": sandbox.path("project"), "file": "scale.hip", "command": command}]);
    sandbox.write("project/compile_commands.json", entries.to_string());
    let apply = |options: &[&str]| within(&sandbox, &[&["apply", "scale.hip"], options].concat()).ok();
    let veto = "--veto=two-entry-phi:_Z5scalePf:entry@2";
    assert!(!apply(&["--emit=asm", "-o-"]).contains("saveexec"));
    assert!(apply(&[veto, "--emit=asm", "-o-"]).contains("saveexec"));
    apply(&[veto, "--emit=obj", "-oscale.o"]);
    let mut link = Command::new("hipcc");
    run(link.args(["--offload-arch=gfx90a", "scale.o", "-o", "scale"]).current_dir(sandbox.path("project")), "").ok();
}
