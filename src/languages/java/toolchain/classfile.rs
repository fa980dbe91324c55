//! Reads and edits a class file's constant pool, which names everything that the class uses.

/// The magic number and the version take this many bytes.
const HEADER_BYTES: usize = 8;

const MAGIC_NUMBER: &[u8] = b"\xCA\xFE\xBA\xBE";

/// A class file's major version is this much greater than the release that it was compiled for.
const MAJOR_VERSION_OFFSET: u32 = 44;

/// The tags of the constants, from section 4.4 of the Java Virtual Machine Specification.
mod tag {
    /// This is no real tag. It stands at the indexes that the format leaves unused.
    pub const UNUSED: u8 = 0;
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

#[derive(Clone)]
pub struct ClassFile {
    header: Vec<u8>,
    /// The constants, by index. Index 0 and the one after a long or a double are unused.
    pool: Vec<Constant>,
    /// Everything after the pool, which refers to it only by index.
    body: Vec<u8>,
}

impl ClassFile {
    /// Returns `None` if this is no class file, or if the pool is cut short or has a constant of an
    /// unknown kind.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        if !bytes.starts_with(MAGIC_NUMBER) {
            return None;
        }
        let header = bytes.split_off(..HEADER_BYTES)?.to_vec();
        let pool_length = read_u16(&mut bytes)?;
        let mut pool = vec![Constant::UNUSED];
        while pool.len() < pool_length {
            let constant = Constant::read(&mut bytes)?;
            let takes_two_indexes = matches!(constant.tag, tag::LONG | tag::DOUBLE);
            pool.push(constant);
            if takes_two_indexes {
                pool.push(Constant::UNUSED);
            }
        }
        let body = bytes.to_vec();
        Some(Self { header, pool, body })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.clone();
        bytes.extend((self.pool.len() as u16).to_be_bytes());
        for constant in &self.pool {
            constant.write(&mut bytes);
        }
        bytes.extend(&self.body);
        bytes
    }

    /// Returns the Java release that the class was compiled for.
    pub fn release(&self) -> u32 {
        let major_version = u16::from_be_bytes([self.header[6], self.header[7]]);
        u32::from(major_version).saturating_sub(MAJOR_VERSION_OFFSET)
    }

    /// Returns the internal name of every class that the JVM may load on behalf of this one. That
    /// includes those that only descriptors name. A string that looks like a descriptor adds a name
    /// too many, which does no harm.
    pub fn classes_named(&self) -> impl Iterator<Item = &str> {
        let in_constants = self
            .pool
            .iter()
            .filter(|constant| constant.tag == tag::CLASS)
            .map(|constant| self.text_at(constant.reference(0)));
        in_constants.chain(self.texts().flat_map(classes_in_descriptor))
    }

    /// Returns the owner and the name of every field and method that the class refers to.
    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pool
            .iter()
            .filter_map(|constant| self.owner_and_name(constant))
    }

    /// Returns every name, descriptor and string literal, and an empty text for other constants.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.pool.len()).map(|index| self.text_at(index))
    }

    /// Sends calls of the static method `owner.name` to the method of that name in `new_owner`.
    pub fn redirect(&mut self, owner: &str, name: &str, new_owner: &str) {
        for index in 0..self.pool.len() {
            if self.owner_and_name(&self.pool[index]) == Some((owner, name)) {
                let name_index = self.append(tag::UTF8, new_owner.as_bytes());
                let class_index = self.append(tag::CLASS, &name_index.to_be_bytes());
                self.pool[index].bytes[..2].copy_from_slice(&class_index.to_be_bytes());
            }
        }
    }

    /// Replaces one class by another wherever it is named. Descriptors change too, or the class
    /// would fail verification.
    pub fn rename(&mut self, old: &str, new: &str) {
        let old_descriptor = format!("L{old};");
        let new_descriptor = format!("L{new};");
        for index in 0..self.pool.len() {
            let text = self.text_at(index);
            if text == old {
                self.pool[index].bytes = new.into();
            } else if text.contains(&old_descriptor) {
                self.pool[index].bytes = text.replace(&old_descriptor, &new_descriptor).into();
            }
        }
    }

    /// Replaces each `new Class()`, and each `new Class(clock)`, by a call of the static method
    /// `factory` in `factory_owner`. A clock is one of the `clocks`, which are methods of System.
    pub fn replace_construction(
        &mut self,
        class: &str,
        clocks: &[&str],
        factory_owner: &str,
        factory: &str,
    ) {
        const NEW: u8 = 0xbb;
        const DUPLICATE: u8 = 0x59;
        const INVOKE_SPECIAL: u8 = 0xb7;
        const INVOKE_STATIC: u8 = 0xb8;
        const DO_NOTHING: u8 = 0;
        let with_index =
            |opcode: u8, index: usize| [&[opcode][..], &(index as u16).to_be_bytes()].concat();
        let mut sequences = Vec::new();
        for constructor in self.indexes_of_member(class, "<init>") {
            let start = [
                with_index(NEW, self.pool[constructor].reference(0)),
                vec![DUPLICATE],
            ]
            .concat();
            let end = with_index(INVOKE_SPECIAL, constructor);
            sequences.push([&start[..], &end].concat());
            for clock in clocks
                .iter()
                .flat_map(|name| self.indexes_of_member("java/lang/System", name))
            {
                sequences.push([&start[..], &with_index(INVOKE_STATIC, clock), &end].concat());
            }
        }
        if sequences.is_empty() {
            return;
        }
        let call = self.append_method(factory_owner, factory, &format!("()L{class};"));
        for sequence in sequences {
            // The code keeps its length, so that no offset in the class changes.
            let mut replacement = with_index(INVOKE_STATIC, call.into());
            replacement.resize(sequence.len(), DO_NOTHING);
            for start in 0..self.body.len() {
                if self.body[start..].starts_with(&sequence) {
                    self.body[start..start + sequence.len()].copy_from_slice(&replacement);
                }
            }
        }
    }

    fn indexes_of_member(&self, owner: &str, name: &str) -> Vec<usize> {
        let is_member =
            |index: &usize| self.owner_and_name(&self.pool[*index]) == Some((owner, name));
        (0..self.pool.len()).filter(is_member).collect()
    }

    fn append_method(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        let [owner, name, descriptor] = [owner, name, descriptor]
            .map(|text| self.append(tag::UTF8, text.as_bytes()).to_be_bytes());
        let class = self.append(tag::CLASS, &owner).to_be_bytes();
        let name_and_type = self
            .append(tag::NAME_AND_TYPE, &[name, descriptor].concat())
            .to_be_bytes();
        self.append(tag::METHOD, &[class, name_and_type].concat())
    }

    /// Adds a constant at the end of the pool, and returns its index.
    fn append(&mut self, tag: u8, bytes: &[u8]) -> u16 {
        let bytes = bytes.to_vec();
        self.pool.push(Constant { tag, bytes });
        self.pool.len() as u16 - 1
    }

    /// Returns `None` unless `constant` refers to a field or a method.
    fn owner_and_name(&self, constant: &Constant) -> Option<(&str, &str)> {
        if !matches!(
            constant.tag,
            tag::FIELD | tag::METHOD | tag::INTERFACE_METHOD
        ) {
            return None;
        }
        // A member refers to a class and to a name-and-type, each of which refers first to a name.
        let name_of = |index: usize| match self.pool.get(index) {
            Some(named) => self.text_at(named.reference(0)),
            None => "",
        };
        Some((
            name_of(constant.reference(0)),
            name_of(constant.reference(1)),
        ))
    }

    fn text_at(&self, index: usize) -> &str {
        match self.pool.get(index) {
            Some(constant) if constant.tag == tag::UTF8 => {
                std::str::from_utf8(&constant.bytes).unwrap_or_default()
            }
            _ => "",
        }
    }
}

#[derive(Clone)]
struct Constant {
    tag: u8,
    /// What follows the tag, less the length that a text starts with.
    bytes: Vec<u8>,
}

impl Constant {
    const UNUSED: Self = Self {
        tag: tag::UNUSED,
        bytes: Vec::new(),
    };

    fn read(input: &mut &[u8]) -> Option<Self> {
        let tag = *input.split_off_first()?;
        let length = match tag {
            tag::UTF8 => read_u16(input)?,
            tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
            tag::METHOD_HANDLE => 3,
            tag::FIELD | tag::METHOD | tag::INTERFACE_METHOD | tag::NAME_AND_TYPE => 4,
            tag::INTEGER | tag::FLOAT | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
            tag::LONG | tag::DOUBLE => 8,
            _ => return None,
        };
        let bytes = input.split_off(..length)?.to_vec();
        Some(Self { tag, bytes })
    }

    fn write(&self, output: &mut Vec<u8>) {
        if self.tag == tag::UNUSED {
            return;
        }
        output.push(self.tag);
        if self.tag == tag::UTF8 {
            output.extend((self.bytes.len() as u16).to_be_bytes());
        }
        output.extend(&self.bytes);
    }

    /// Returns the pool index that the constant holds at `position`, or 0 if it is too short.
    fn reference(&self, position: usize) -> usize {
        let mut rest = self.bytes.get(2 * position..).unwrap_or_default();
        read_u16(&mut rest).unwrap_or(0)
    }
}

/// A descriptor writes a class as `Lname;`, or as `Lname<` if type arguments follow.
fn classes_in_descriptor(descriptor: &str) -> impl Iterator<Item = &str> {
    const NAME_ENDS: [char; 2] = [';', '<'];
    descriptor.split_inclusive(NAME_ENDS).filter_map(|part| {
        let (_, name) = part.strip_suffix(NAME_ENDS)?.split_once('L')?;
        Some(name)
    })
}

fn read_u16(input: &mut &[u8]) -> Option<usize> {
    let pair = input.split_off(..2)?.try_into().ok()?;
    Some(usize::from(u16::from_be_bytes(pair)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &[u8] = b"\xCA\xFE\xBA\xBE\0\0\0\x3D";
    const BODY: &[u8] = b"the rest of the class";

    fn utf8(text: &str) -> Vec<u8> {
        [&[tag::UTF8, 0, text.len() as u8], text.as_bytes()].concat()
    }

    /// Builds a class that refers to `Shop.open` and `Shop.close`. The numbers are pool indexes.
    fn sample() -> Vec<u8> {
        let constants = [
            utf8("Shop"),                            // 1
            vec![tag::CLASS, 0, 1],                  // 2
            vec![tag::LONG, 0, 0, 0, 0, 0, 0, 0, 7], // 3 and 4
            utf8("(LShop;LShopper;)V"),              // 5
            utf8("open"),                            // 6
            vec![tag::NAME_AND_TYPE, 0, 6, 0, 5],    // 7
            vec![tag::METHOD, 0, 2, 0, 7],           // 8
            utf8("close"),                           // 9
            vec![tag::NAME_AND_TYPE, 0, 9, 0, 5],    // 10
            vec![tag::METHOD, 0, 2, 0, 10],          // 11
        ];
        let pool_length = [0, 12];
        [HEADER, &pool_length, &constants.concat(), BODY].concat()
    }

    fn edited(edit: impl FnOnce(&mut ClassFile)) -> ClassFile {
        let mut class = ClassFile::parse(&sample()).unwrap();
        edit(&mut class);
        ClassFile::parse(&class.to_bytes()).unwrap()
    }

    #[test]
    fn a_class_is_read_and_written_back_unchanged() {
        let class = ClassFile::parse(&sample()).unwrap();
        assert_eq!(
            Vec::from_iter(class.members()),
            [("Shop", "open"), ("Shop", "close")]
        );
        assert_eq!(class.to_bytes(), sample());
    }

    #[test]
    fn classes_are_found_in_constants_and_in_descriptors() {
        let class = ClassFile::parse(&sample()).unwrap();
        assert_eq!(
            Vec::from_iter(class.classes_named()),
            ["Shop", "Shop", "Shopper"]
        );
        assert_eq!(
            Vec::from_iter(classes_in_descriptor("(I[[LList;J)La/Lot<Lb/Line;>;")),
            ["List", "a/Lot", "b/Line"]
        );
    }

    #[test]
    fn only_the_named_method_is_redirected() {
        let class = edited(|class| class.redirect("Shop", "close", "Stall"));
        assert_eq!(
            Vec::from_iter(class.members()),
            [("Shop", "open"), ("Stall", "close")]
        );
        assert_eq!(class.body, BODY);
    }

    #[test]
    fn a_class_is_renamed_in_descriptors_but_not_within_longer_names() {
        let class = edited(|class| class.rename("Shop", "Market"));
        let texts: Vec<&str> = class.texts().filter(|text| !text.is_empty()).collect();
        assert_eq!(texts, ["Market", "(LMarket;LShopper;)V", "open", "close"]);
    }

    #[test]
    fn a_pool_that_is_cut_short_is_refused() {
        let bytes = sample();
        for length in 0..bytes.len() - BODY.len() {
            assert!(ClassFile::parse(&bytes[..length]).is_none(), "{length}");
        }
    }
}
