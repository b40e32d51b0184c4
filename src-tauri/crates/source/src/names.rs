use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

/// An id or other short text that many records share.
pub type Name = Arc<str>;

/// Numbers names in the order that they first appear, and keeps one copy of each.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// A short key lies in the table itself, which spares each lookup a trip to memory.
    numbers: HashMap<CompactString, u32>,
    list: Vec<Name>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.list.len() as u32;
        self.list.push(name.into());
        self.numbers.insert(name.into(), number);
        number
    }

    pub fn share(&mut self, name: &str) -> Name {
        let number = self.number(name);
        Name::clone(&self.list[number as usize])
    }

    pub fn list(&self) -> &[Name] {
        &self.list
    }

    pub fn into_list(self) -> Vec<Name> {
        self.list
    }
}
