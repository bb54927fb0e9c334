//! Boards, heat maps and charts as SVG and PNG.
