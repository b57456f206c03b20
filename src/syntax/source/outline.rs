//! The functions that a source file defines, found with no compiler.

use tree_sitter::Node;

use super::SourceFile;

/// A function's body holds no other that is worth listing, so it is not searched.
const DEFINITIONS: [&str; 2] = ["function_definition", "function_item"];

impl SourceFile {
    /// Each with the line that it starts on.
    pub fn functions(&self) -> Vec<(String, u32)> {
        let mut found = Vec::new();
        let mut waiting = vec![self.root()];
        while let Some(node) = waiting.pop() {
            if DEFINITIONS.contains(&node.kind()) {
                // One that is deleted, defaulted or `consteval` has no code to ask about.
                let head = self.text(node).split('(').next().unwrap_or("");
                if node.child_by_field_name("body").is_none() || head.split_whitespace().any(|it| it == "consteval") {
                    continue;
                }
                found.extend(name_of(node).map(|name| (self.quote(name), name.start_position().row as u32 + 1)));
            } else if node.kind() == "lambda_expression" {
                found.push(("operator()".into(), node.start_position().row as u32 + 1));
            } else {
                waiting.extend(node.named_children(&mut node.walk()));
            }
        }
        found.sort_by_key(|&(_, line)| line);
        found
    }
}

fn name_of(definition: Node<'_>) -> Option<Node<'_>> {
    let inner = |node: &Node<'_>| node.kind().ends_with("declarator");
    let mut name = definition.child_by_field_name("name").or(definition.child_by_field_name("declarator"))?;
    while inner(&name) {
        name = name.child_by_field_name("declarator").or(name.named_child(0))?;
    }
    Some(name)
}
