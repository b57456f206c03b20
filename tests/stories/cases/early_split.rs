// explain --at 5 --no-remedies -- --crate-type=lib -Copt-level=3 --edition=2021

// A panic is taken to be rare, so codegenprepare makes a jump of the select that joins the two tests.
pub fn check(left: usize, right: usize, ends: &[usize; 2]) {
    if left != ends[0] || right != ends[1] {
        fail();
    }
}

#[cold]
#[inline(never)]
fn fail() -> ! {
    panic!()
}
