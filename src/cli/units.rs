//! Times, sizes and large numbers, as people say them.

/// Three significant digits, or whole numbers from 100 on.
pub fn rounded(number: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|&bound| number < bound).count();
    if number < 1e7 { format!("{number:.decimals$}") } else { format!("{number:.1e}") }
}

/// The value in the largest of `units` that it reaches, each given with its size.
fn scaled(value: f64, units: &[(f64, &str)]) -> String {
    let (size, name) = units.iter().rfind(|(size, _)| value >= *size).unwrap_or(&units[0]);
    format!("{} {name}", rounded(value / size)).trim_end().to_owned()
}

pub fn time(seconds: f64) -> String {
    scaled(
        seconds,
        &[
            (1e-3, "ms"),
            (1.0, "s"),
            (60.0, "min"),
            (3600.0, "h"),
            (86_400.0, "days"),
            (31_557_600.0, "years"),
        ],
    )
}

pub fn bytes(bytes: u64) -> String {
    let units =
        [(1, "KiB"), (2, "MiB"), (3, "GiB"), (4, "TiB")].map(|(power, name)| (1024f64.powi(power), name));
    scaled(bytes as f64, &units)
}

pub fn amount(number: f64) -> String {
    if number < 1e3 {
        format!("{number:.0}")
    } else {
        scaled(number, &[(1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")])
    }
}
