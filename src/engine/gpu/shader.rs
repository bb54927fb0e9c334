//! A shader as the host sees it: all that it takes to compile one.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    /// The texts of its files.
    pub files: Vec<&'static str>,
    /// The values of its `override` constants.
    pub constants: Vec<(&'static str, u32)>,
    pub entry_points: &'static [&'static str],
    /// By the number of the binding.
    pub buffers: &'static [Access],
}

/// What a shader may do with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Uniform,
    /// A list of uniforms, of which each dispatch sees one.
    Settings,
    Read,
    Write,
}

impl Shader {
    pub fn source(&self) -> String {
        self.files.concat()
    }
}
