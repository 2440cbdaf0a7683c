use aprd_git::{branch_name, branch_points_at, create_branch, delete_branch};

use crate::repo::{CART, Repo};

#[test]
fn a_branch_is_named_for_the_test_and_the_patch() {
    assert_eq!(
        branch_name("org.example.CartTest#emptyCartIsFree", "r12.1"),
        "aprd/CartTest-emptyCartIsFree/r12.1"
    );
    assert_eq!(branch_name("a.CartTest$Empty#[1] 2.5, $(x)", "r1.2"), "aprd/CartTest-Empty-1-2-5-x/r1.2");
    assert_eq!(branch_name("a.CartTest", "r1.1"), "aprd/CartTest/r1.1");
}

#[test]
fn any_test_name_gives_a_branch_that_git_and_a_shell_accept() {
    let repo = Repo::with(&[(CART, "1")]);
    let pieces =
        ["..", ".lock", "/", "@{", "\\", " ", "\n", "\0", "#", "-", "*", "é", "日本", ";", "'", "Name", "."];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let length = [0, 1, 4, 400][random.usize(..4)];
        let test: String = (0..length).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let name = create_branch(&repo.root, &branch_name(&test, "r1.1"), "HEAD").unwrap();
        assert!(
            name.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-".contains(letter)),
            "{name}"
        );
        repo.git(&format!("show-ref --verify refs/heads/{name}"));
    }
}

#[test]
fn a_name_that_is_taken_or_blocked_is_varied_and_no_branch_moves() {
    for (users, expected) in
        [("aprd/T/r1.1", "aprd/T/r1.1-2"), ("aprd", "aprd-T-r1.1"), ("aprd/T/r1.1/x", "aprd/T/r1.1-2")]
    {
        for packed in [false, true] {
            let repo = Repo::with(&[(CART, "1")]);
            repo.git(&format!("branch {users}"));
            if packed {
                repo.git("pack-refs --all");
            }
            let fix = repo.fix(CART, "2").commit;
            assert_eq!(create_branch(&repo.root, "aprd/T/r1.1", &fix).unwrap(), expected);
            assert_eq!(repo.git(&format!("rev-parse {expected}")), fix);
            assert_eq!(repo.git(&format!("rev-parse {users}")), repo.git("rev-parse main"));
        }
    }
}

#[test]
fn a_branch_that_the_user_has_moved_or_checked_out_is_not_deleted() {
    let repo = Repo::with(&[(CART, "1")]);
    let fix = repo.fix(CART, "2").commit;
    for name in ["aprd/moved", "aprd/here", "aprd/elsewhere", "aprd/unused"] {
        create_branch(&repo.root, name, &fix).unwrap();
        assert!(branch_points_at(&repo.root, name, &fix));
    }
    repo.git("branch -f aprd/moved main");
    repo.git("checkout aprd/here");
    repo.git("worktree add ../linked aprd/elsewhere");
    repo.git("pack-refs --all");

    assert!(!branch_points_at(&repo.root, "aprd/moved", &fix));
    for kept in ["aprd/moved", "aprd/here", "aprd/elsewhere", "aprd/absent"] {
        assert!(!delete_branch(&repo.root, kept, &fix).unwrap(), "{kept}");
    }
    assert!(delete_branch(&repo.root, "aprd/unused", &fix).unwrap());
    assert_eq!(repo.git("branch --format=%(refname:short)"), "aprd/elsewhere\naprd/here\naprd/moved\nmain");
}
