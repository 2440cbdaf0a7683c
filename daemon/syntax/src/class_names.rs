//! The parts of a binary class name, such as `shop.Cart$Line`.

/// The top-level class, with its package.
pub fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

/// The name without its package.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
