//! Edits of the lending project's POM.

use super::Project;

/// Each is `group:artifact:version`, perhaps with a scope.
pub fn depend_on(project: &Project, coordinates: &[&str]) {
    let dependency = |text: &&str| {
        let parts = ["groupId", "artifactId", "version", "scope"].iter().zip(text.split(':'));
        format!(
            "<dependency>{}</dependency>",
            parts.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect::<String>()
        )
    };
    project.replace(
        "pom.xml",
        "<dependencies>",
        &format!("<dependencies>{}", coordinates.iter().map(dependency).collect::<String>()),
    );
}

pub fn add_plugin(project: &Project, plugin: &str, goal: &str, configuration: &str) {
    let [group, artifact, version] = plugin.split(':').collect::<Vec<_>>()[..] else { panic!("{plugin}") };
    let plugin = format!(
        "<plugin><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version><executions><execution>\
         <goals><goal>{goal}</goal></goals><configuration>{configuration}</configuration></execution></executions></plugin></plugins>"
    );
    project.replace("pom.xml", "</plugins>", &plugin);
}

pub fn add_properties(project: &Project, properties: &str) {
    project.replace("pom.xml", "<properties>", &format!("<properties>{properties}"));
}

pub fn configure_surefire(project: &Project, configuration: &str) {
    let name = "maven-surefire-plugin</artifactId>";
    project.replace("pom.xml", name, &format!("{name}<configuration>{configuration}</configuration>"));
}

/// In place of JUnit 5. Each is as for `depend_on`.
pub fn test_with(project: &Project, coordinates: &[&str]) {
    let pom = project.read("pom.xml");
    let (start, end) = (pom.find("<dependency>").unwrap(), pom.find("</dependencies>").unwrap());
    project.write("pom.xml", [&pom[..start], &pom[end..]].concat());
    depend_on(project, coordinates);
}
