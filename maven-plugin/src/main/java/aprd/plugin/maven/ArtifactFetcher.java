package aprd.plugin.maven;

import aprd.plugin.Request;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.ArtifactResult;

/** Downloads the jars that aprd asks for. The dependency plugin would bring dozens of its own. */
@Named("aprd-fetch")
@Singleton
public final class ArtifactFetcher extends AbstractMavenLifecycleParticipant {
  private final RepositorySystem resolver;

  @Inject
  public ArtifactFetcher(RepositorySystem resolver) {
    this.resolver = resolver;
  }

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    Request request = Request.fromEnvironment();
    if (request == null || request.list("artifact").isEmpty()) {
      return;
    }
    List<RemoteRepository> remotes = session.getCurrentProject().getRemoteProjectRepositories();
    List<ArtifactRequest> wanted = new ArrayList<>();
    for (String coordinates : request.list("artifact")) {
      wanted.add(new ArtifactRequest(new DefaultArtifact(coordinates), remotes, null));
    }
    try {
      List<File> jars = new ArrayList<>();
      for (ArtifactResult jar : resolver.resolveArtifacts(session.getRepositorySession(), wanted)) {
        jars.add(jar.getArtifact().getFile());
      }
      request.answer(jars);
    } catch (ArtifactResolutionException | IOException failed) {
      throw new MavenExecutionException(failed.getMessage(), failed);
    }
  }
}
