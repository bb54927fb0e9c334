//! A picture's pixels.

/// Red, green and blue, each from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shade(pub [f32; 3]);

impl Shade {
    pub fn mean(shades: impl IntoIterator<Item = Self>) -> Self {
        let (mut sum, mut count) = ([0.0; 3], 0.0f32);
        for Self(shade) in shades {
            sum = [sum[0] + shade[0], sum[1] + shade[1], sum[2] + shade[2]];
            count += 1.0;
        }
        Self(sum.map(|level| level / count.max(1.0)))
    }

    pub fn median(shades: &[Self]) -> Self {
        Self(std::array::from_fn(|channel| median(shades.iter().map(|shade| shade.0[channel]))))
    }

    pub fn distance(self, other: Self) -> f32 {
        let [red, green, blue] = [self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]];
        (red * red + green * green + blue * blue).sqrt()
    }

    /// How far it lies from `ground` towards black or towards white: 1 is all the way.
    pub fn ink_on(self, ground: Self) -> f32 {
        let (own, ground) = (self.lightness(), ground.lightness());
        // Where there is hardly room for ink, noise must not pass for it.
        (own - ground).abs() / if own < ground { ground } else { 255.0 - ground }.max(64.0)
    }

    /// Compression keeps this far sharper than the hue.
    pub fn lightness(self) -> f32 {
        0.299 * self.0[0] + 0.587 * self.0[1] + 0.114 * self.0[2]
    }
}

/// Zero if there are no values.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

/// At least one pixel wide and high.
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Bitmap {
    /// Past an edge, the pixel at that edge.
    pub fn at(&self, [x, y]: [i32; 2]) -> Shade {
        let (x, y) = ((x.max(0) as usize).min(self.width - 1), (y.max(0) as usize).min(self.height - 1));
        let [red, green, blue] = self.pixels[y * self.width + x];
        Shade([red.into(), green.into(), blue.into()])
    }

    /// Half as wide and half as high, unless nothing would be left.
    pub fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width / 2, self.height / 2);
        let mut pixels = Vec::with_capacity(width * height);
        for rows in self.pixels.chunks_exact(2 * self.width) {
            let (upper, lower) = rows.split_at(self.width);
            for ([a, b], [c, d]) in upper.as_chunks().0.iter().zip(lower.as_chunks().0) {
                let mean = |part: usize| a[part].midpoint(b[part]).midpoint(c[part].midpoint(d[part]));
                pixels.push([mean(0), mean(1), mean(2)]);
            }
        }
        (!pixels.is_empty()).then_some(Self { width, height, pixels })
    }
}
