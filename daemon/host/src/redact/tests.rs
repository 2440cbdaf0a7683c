use super::*;

const TOKEN: &str = "madeup_Zq81mXk2Lr7Tn0Vb5Wc3Yd9Hf4Jg6PsA1e2I3o4U5a6E7i8O9u0BcDfGhJkLmNpQrStVw";

fn knowing(pairs: &[(&str, &str)]) -> Redactor {
    let environment = Values(pairs.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect());
    Redactor::of(&Invocation { environment, ..Invocation::default() })
}

fn redacted(redactor: &Redactor, text: &str) -> String {
    let mut text = text.to_owned();
    redactor.text(&mut text);
    text
}

#[test]
fn secrets_give_way_to_their_names_and_everyday_values_stay() {
    let redactor = knowing(&[
        ("DB_PASSWORD", "hunter2"),
        ("URL", "db://me:swordfish@host"),
        ("CI", "true"),
        ("USER", "runner"),
        ("GIT_AUTHOR_NAME", "Someone"),
        ("HOME", "/home/someone"),
    ]);
    assert_eq!(
        redacted(
            &redactor,
            "true: hunter2, swordfish for db://me:swordfish@host by Someone in /home/someone/runner"
        ),
        "true: ${DB_PASSWORD}, ${URL} for ${URL} by Someone in /home/someone/runner"
    );
    assert_eq!(redacted(&redactor, "expected:<hun[ter2]> but"), "expected:<${DB_PASSWORD}]> but");
    assert_eq!(redacted(&redactor, "\"hunter...\""), "\"${DB_PASSWORD}...\"");
}

#[test]
fn no_long_piece_of_a_secret_survives_and_redacting_again_changes_nothing() {
    let secret = format!("{TOKEN}é€");
    let redactor = knowing(&[("ANY_NAME", &secret), ("db.password", "password")]);
    let (letters, mut random) = (secret.chars().collect::<Vec<_>>(), fastrand::Rng::with_seed(9));
    for _ in 0..2000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..letters.len());
            let mut piece = letters[start..random.usize(start..=letters.len())].to_vec();
            piece.insert(random.usize(..=piece.len()), random.choice(BRACKETS).unwrap());
            text.extend(piece);
            text += random.choice([" ", "è", "... ", " password ", " ${"]).unwrap();
        }
        let once = redacted(&redactor, &text);
        let bare = once.replace(BRACKETS, "");
        assert!(
            letters.windows(PIECE_OF_A_SECRET).all(|piece| !bare.contains(&piece.iter().collect::<String>())),
            "{once}"
        );
        assert_eq!(redacted(&redactor, &once), once);
    }
}

#[test]
fn a_tests_arguments_are_redacted_and_its_method_is_not() {
    let redactor = knowing(&[("DB_PASSWORD", "password"), ("API_TOKEN", TOKEN)]);
    for (name, expected) in [
        ("rejects_a_wrong_password", "rejects_a_wrong_password"),
        ("handlesIssue12345WithoutAnyLoss(int)[2]", "handlesIssue12345WithoutAnyLoss(int)[2]"),
        ("[1] password", "[1] ${DB_PASSWORD}"),
        (TOKEN, "${API_TOKEN}"),
        (&format!("logsIn[{}…]", &TOKEN[..40]), "logsIn[${API_TOKEN}…]"),
        ("[2] unknown_Aa1Bb2Cc3Dd4Ee5Ff6Gg7, 5", "[2] …, 5"),
    ] {
        let mut name = name.to_owned();
        redactor.test_name(&mut name);
        assert_eq!(name, expected);
    }
}

#[test]
fn secrets_are_learnt_from_each_kind_of_settings_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in [
        "name=plain value\r\ndb.password = hunter2\r\n",
        "export db.password='hunter2'",
        "spring:\n  name: plain value\n  db.password: hunter2\n",
        "{\n  \"db.password\": \"hunter2\",\n}",
        "<server><id>plain value</id><db.password>hunter2</db.password></server>",
    ] {
        std::fs::write(&file, text).unwrap();
        let redactor = Redactor::default();
        redactor.learn_file(file.path());
        assert_eq!(redacted(&redactor, "plain value hunter2"), "plain value ${db.password}", "{text}");
    }
}

#[test]
fn a_file_of_settings_is_read_however_windows_saved_it() {
    let text = "\u{feff}DB_PASSWORD=hunter2\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let (redactor, file) = (Redactor::default(), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, bytes).unwrap();
        redactor.learn_file(file.path());
        assert_eq!(redacted(&redactor, "hunter2"), "${DB_PASSWORD}");
    }
}

#[test]
fn the_debuggers_view_of_a_variable_with_a_secrets_name_is_withheld() {
    for (name, value, expected) in [
        ("dbPassword", "\"hunter2\"", "${dbPassword}"),
        (
            "client",
            "Client(user=\"me\", apiKey=\"k\", retries=3)",
            "Client(user=\"me\", apiKey=${apiKey}, retries=3)",
        ),
        ("password", "null", "null"),
        ("token", "\"if\"", "\"if\""),
    ] {
        let mut observed = ObservedValue { name: name.into(), value: value.into() };
        Redactor::default().observed(&mut observed);
        assert_eq!(observed.value, expected);
    }
}

#[test]
fn the_log_is_redacted_with_what_any_live_redactor_knows() {
    let redactor = knowing(&[("LOG_TOKEN", "only-in-this-test")]);
    let mut line = "ERROR refused only-in-this-test".to_owned();
    Redactor::with_all(&mut line);
    assert_eq!(line, "ERROR refused ${LOG_TOKEN}");
    drop(redactor);
}
