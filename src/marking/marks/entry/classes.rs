//! Finds the submission that a new mark is for.

use crate::model::results::{Assignment, GradedSubmission, Results};
use crate::roster::people::{Directory, Match, Person};
use crate::support::error::Error;
use crate::support::text;

/// The submissions for every assignment, ready to be looked up by student.
pub struct Classes<'a>(Vec<Class<'a>>);

impl<'a> Classes<'a> {
    pub fn new(results: &'a Results) -> Self {
        let assignments = results.assignments.iter();
        Self(assignments.map(|each| Class::new(results, each)).collect())
    }

    /// Looks in the assignment with the index `named`, or else in the only one that has `person`.
    pub fn find(
        &self,
        person: &Person,
        named: Option<usize>,
    ) -> Result<(&'a Assignment, &'a GradedSubmission), Error> {
        let class = match named {
            Some(index) => &self.0[index],
            None => self.only_class_of(person)?,
        };
        Ok((class.assignment, class.find(person)?))
    }

    fn only_class_of(&self, person: &Person) -> Result<&Class<'a>, Error> {
        if let [only] = &self.0[..] {
            return Ok(only);
        }
        let name = person.display_name();
        let classes: Vec<&Class<'a>> = self.0.iter().filter(|class| class.has(person)).collect();
        match classes[..] {
            [only] => Ok(only),
            [] => Err(self.nobody_is_called(&name)),
            _ => {
                let assignments = classes.iter().map(|class| &class.assignment.name);
                let choices = text::code_list(assignments, "or");
                Err(Error::input(
                    format!("the results hold several assignments of `{name}`"),
                    format!("choose with --assignment: {choices}"),
                ))
            }
        }
    }

    fn nobody_is_called(&self, name: &str) -> Error {
        let submissions = self.0.iter().flat_map(|class| &class.submissions);
        let help = match text::nearest(
            name,
            submissions.map(|graded| graded.sheet.student.as_str()),
        ) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "use the name in the `student` column of grades.csv".to_owned(),
        };
        Error::input(format!("no student is called `{name}`"), help)
    }
}

struct Class<'a> {
    assignment: &'a Assignment,
    submissions: Vec<&'a GradedSubmission>,
    directory: Directory,
}

impl<'a> Class<'a> {
    fn new(results: &'a Results, assignment: &'a Assignment) -> Self {
        let submissions = results
            .submissions
            .iter()
            .filter(|graded| graded.sheet.assignment == assignment.name);
        let people: Vec<Person> = submissions.clone().map(Person::from_submission).collect();
        Self {
            assignment,
            submissions: submissions.collect(),
            directory: Directory::new(&people),
        }
    }

    /// Returns whether anyone here may be `person`, even if it is not clear who.
    fn has(&self, person: &Person) -> bool {
        let by_name_alone = || Person::student(&person.display_name(), None, None, &[]);
        self.directory.find(person) != Match::Nobody
            || self.directory.find(&by_name_alone()) != Match::Nobody
    }

    fn find(&self, person: &Person) -> Result<&'a GradedSubmission, Error> {
        let index = match self.directory.find(person).index() {
            Some(index) => index,
            // The name alone may still fit, and if it does not, this words the error.
            None => self.directory.find_by_id_or_name(&person.display_name())?,
        };
        Ok(self.submissions[index])
    }
}
