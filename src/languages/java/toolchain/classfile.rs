//! Reads and edits a class file's constant pool, which names everything that the class uses.

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;

#[derive(Clone)]
pub struct ClassFile {
    /// The magic number and version.
    head: Vec<u8>,
    /// By index. Index 0, and the one after a long or a double, have tag 0 and are not written.
    pool: Vec<Constant>,
    /// Everything after the pool, which refers to it only by index.
    tail: Vec<u8>,
}

#[derive(Clone, Default)]
struct Constant {
    tag: u8,
    bytes: Vec<u8>,
}

impl Constant {
    fn index(&self, position: usize) -> usize {
        self.bytes
            .get(2 * position..2 * position + 2)
            .map_or(0, |pair| {
                usize::from(u16::from_be_bytes([pair[0], pair[1]]))
            })
    }

    fn is_member(&self) -> bool {
        (FIELD..=INTERFACE_METHOD).contains(&self.tag)
    }
}

impl ClassFile {
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let short = |bytes: &mut &[u8]| {
            Some(usize::from(u16::from_be_bytes(
                bytes.split_off(..2)?.try_into().ok()?,
            )))
        };
        let head = bytes.split_off(..8)?.to_vec();
        let count = short(&mut bytes)?;
        let mut pool = vec![Constant::default()];
        while pool.len() < count {
            let tag = *bytes.split_off_first()?;
            let length = match tag {
                UTF8 => short(&mut bytes)?,
                CLASS | STRING | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | FIELD..=NAME_AND_TYPE | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return None,
            };
            pool.push(Constant {
                tag,
                bytes: bytes.split_off(..length)?.to_vec(),
            });
            if matches!(tag, 5 | 6) {
                pool.push(Constant::default());
            }
        }
        Some(Self {
            head,
            pool,
            tail: bytes.to_vec(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.head.clone();
        bytes.extend((self.pool.len() as u16).to_be_bytes());
        for constant in self.pool.iter().filter(|constant| constant.tag != 0) {
            bytes.push(constant.tag);
            if constant.tag == UTF8 {
                bytes.extend((constant.bytes.len() as u16).to_be_bytes());
            }
            bytes.extend(&constant.bytes);
        }
        bytes.extend(&self.tail);
        bytes
    }

    /// Every field and method that the class refers to, as its owner and its name.
    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pool
            .iter()
            .filter(|constant| constant.is_member())
            .map(|member| self.member(member))
    }

    /// Every name, descriptor and string literal.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.pool.len()).map(|index| self.text(index))
    }

    /// Sends calls of the static method `owner.name` to the method of that name in `new_owner`.
    pub fn redirect(&mut self, owner: &str, name: &str, new_owner: &str) {
        for index in 0..self.pool.len() {
            if self.pool[index].is_member() && self.member(&self.pool[index]) == (owner, name) {
                let text = self.add(UTF8, new_owner.as_bytes());
                let class = self.add(CLASS, &text);
                self.pool[index].bytes[..2].copy_from_slice(&class);
            }
        }
    }

    /// Replaces a class by another wherever it is named, in descriptors too, as verification demands.
    pub fn rename(&mut self, old: &str, new: &str) {
        let (old_descriptor, new_descriptor) = (format!("L{old};"), format!("L{new};"));
        for index in 0..self.pool.len() {
            let text = self.text(index);
            if text == old {
                self.pool[index].bytes = new.into();
            } else if text.contains(&old_descriptor) {
                self.pool[index].bytes = text.replace(&old_descriptor, &new_descriptor).into();
            }
        }
    }

    fn add(&mut self, tag: u8, bytes: &[u8]) -> [u8; 2] {
        self.pool.push(Constant {
            tag,
            bytes: bytes.to_vec(),
        });
        (self.pool.len() as u16 - 1).to_be_bytes()
    }

    fn member(&self, member: &Constant) -> (&str, &str) {
        let name_in = |index: usize| {
            self.pool
                .get(index)
                .map_or("", |constant| self.text(constant.index(0)))
        };
        (name_in(member.index(0)), name_in(member.index(1)))
    }

    fn text(&self, index: usize) -> &str {
        let constant = self.pool.get(index).filter(|constant| constant.tag == UTF8);
        constant
            .and_then(|constant| std::str::from_utf8(&constant.bytes).ok())
            .unwrap_or_default()
    }
}
