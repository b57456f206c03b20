//! Whether one version of a program is faster than another, from the times of several runs of each.

/// A gain is beyond doubt only below this p-value, and with its whole interval below this ratio.
const LEAST_SURPRISE: f64 = 0.01;
const LEAST_GAIN: f64 = 0.98;

/// Each end of the interval leaves out this much.
const TAIL: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The medians, in seconds.
    pub old: f64,
    pub new: f64,
    /// New time over old: the median over all pairs of runs, which is Hodges and Lehmann's estimate.
    pub ratio: f64,
    /// It holds the true ratio with 95% confidence.
    pub interval: [f64; 2],
    /// By the two-sided U test of Mann and Whitney.
    pub p_value: f64,
    /// Of each version.
    pub runs: usize,
}

fn median(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

/// For each value of U, the chance of one that is no larger, where two samples of this size do not differ.
fn chances_of_u(runs: usize) -> Vec<f64> {
    // `chances[n]` is the distribution for `n` runs of one version, and for as many of the other as have been added.
    let mut chances = vec![vec![1.0]; runs + 1];
    for m in 1..=runs {
        for n in 1..=runs {
            let share = m as f64 / (m + n) as f64;
            let chance = |u: usize| {
                let if_last_is_ones = u.checked_sub(n).and_then(|u| chances[n].get(u)).unwrap_or(&0.0);
                share * if_last_is_ones + (1.0 - share) * chances[n - 1].get(u).unwrap_or(&0.0)
            };
            chances[n] = (0..=m * n).map(chance).collect();
        }
    }
    let mut sum = 0.0;
    let so_far = |chance: &f64| {
        sum += chance;
        sum
    };
    chances[runs].iter().map(so_far).collect()
}

impl Timing {
    /// None with no runs. Any that one version has beyond the other's are left out.
    pub fn new(old: &[f64], new: &[f64]) -> Option<Self> {
        let runs = Some(old.len().min(new.len())).filter(|&runs| runs > 0)?;
        let [old, new] = [old, new].map(|times| sorted(times[..runs].iter().map(|time| time.max(f64::EPSILON))));
        let ratios = sorted(new.iter().flat_map(|new| old.iter().map(move |old| new / old)));
        let chances = chances_of_u(runs);
        // A tie counts against a difference.
        let [slower, faster] =
            [|it: &&f64| **it >= 1.0, |it: &&f64| **it <= 1.0].map(|is| ratios.iter().filter(is).count());
        let left_out = chances.partition_point(|&chance| chance <= TAIL).saturating_sub(1);
        Some(Self {
            old: median(&old),
            new: median(&new),
            ratio: median(&ratios),
            interval: [ratios[left_out], ratios[ratios.len() - 1 - left_out]],
            p_value: (2.0 * chances[slower.min(faster)]).min(1.0),
            runs,
        })
    }

    pub fn is_faster(&self) -> bool {
        self.p_value < LEAST_SURPRISE && self.interval[1] < LEAST_GAIN
    }

    pub fn is_slower(&self) -> bool {
        self.p_value < LEAST_SURPRISE && self.interval[0] > 1.0 / LEAST_GAIN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_p_values_are_those_of_counting_orders() {
        // Of the 252 orders of five and five, one has U = 0, one has 1, and two have 2.
        let apart = Timing::new(&[6., 7., 8., 9., 10.], &[1., 2., 3., 4., 5.]).unwrap();
        let crossed = Timing::new(&[3.5, 7., 8., 9., 10.], &[1., 2., 3., 4., 5.]).unwrap();
        assert!((apart.p_value - 2.0 / 252.0).abs() < 1e-12 && (crossed.p_value - 8.0 / 252.0).abs() < 1e-12);
        assert!(apart.is_faster() && !crossed.is_faster());
    }

    #[test]
    fn noise_is_seldom_a_gain_and_the_interval_mostly_holds_the_true_ratio() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut times = |scale: f64| Vec::from_iter((0..12).map(|_| scale * (1.0 + random.f64().powi(3))));
        let gains = (0..400).filter(|_| Timing::new(&times(1.0), &times(1.0)).unwrap().is_faster()).count();
        let holds = |[least, most]: [f64; 2]| least <= 0.7 && 0.7 <= most;
        let held = (0..400).filter(|_| holds(Timing::new(&times(1.0), &times(0.7)).unwrap().interval)).count();
        assert!(gains <= 4 && held >= 370, "{gains} {held}");
    }
}
