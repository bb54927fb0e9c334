// Exact sums: 128-bit numbers in four limbs, the lowest first. WGSL has no wide multiply and no carry flag.

// What has been added up for one unit. The host compares `entries` and `leaves` with what it expects, which
// shows a lost piece of work or a wrapped counter.
struct Total {
    limbs: array<atomic<u32>, 4>,
    leaves: array<atomic<u32>, 2>,
    entries: atomic<u32>,
}

@group(0) @binding(3) var<storage, read_write> totals: array<Total>;

fn multiply_wide(a: u32, b: u32) -> vec2<u32> {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let middle = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let other_middle = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other_middle >> 16u));
}

fn add_wide(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn add_limbs(a: vec4<u32>, b: vec4<u32>) -> vec4<u32> {
    let low = add_wide(a.xy, b.xy);
    let carry = low.y < a.y || (low.y == a.y && low.x < a.x);
    return vec4(low, add_wide(add_wide(a.zw, b.zw), vec2(u32(carry), 0u)));
}

// Modulo 2^128. A true product is part of a count, so it fits.
fn multiply_limbs(a: vec4<u32>, b: u32) -> vec4<u32> {
    let from_even_limbs = vec4(multiply_wide(a.x, b), multiply_wide(a.z, b));
    return add_limbs(from_even_limbs, vec4(0u, multiply_wide(a.y, b), a.w * b));
}

// Many lanes add at once. Whichever wraps a limb carries into the next.
// In bounds: the host numbers the totals, and makes room for each that it names.
fn add_to_total(total: u32, amount: vec4<u32>, leaves: vec2<u32>, entries: u32) {
    var rest = amount;
    for (var limb = 0u; limb < 4u && any(rest != vec4(0u)); limb++) {
        let carry = atomicAdd(&totals[total].limbs[limb], rest.x) > ~rest.x;
        rest = add_limbs(vec4(rest.yzw, 0u), vec4(u32(carry), 0u, 0u, 0u));
    }
    let high = leaves.y + u32(atomicAdd(&totals[total].leaves[0], leaves.x) > ~leaves.x);
    if high != 0u {
        atomicAdd(&totals[total].leaves[1], high);
    }
    atomicAdd(&totals[total].entries, entries);
}
