use ecow::EcoString;
use foldhash::HashMap;

/// An id or other short text. Most lie within the value itself, and the copies of a longer one
/// share its letters.
pub type Name = EcoString;

/// Numbers names in the order that they first appear, and keeps one copy of each.
#[derive(Debug, Clone, Default)]
pub struct Names {
    numbers: HashMap<Name, u32>,
    list: Vec<Name>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let (name, number) = (Name::from(name), self.list.len() as u32);
        self.list.push(Name::clone(&name));
        self.numbers.insert(name, number);
        number
    }

    /// A short name has no letters to share, and gets no number.
    pub fn share(&mut self, name: &str) -> Name {
        if name.len() <= Name::INLINE_LIMIT {
            return name.into();
        }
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
