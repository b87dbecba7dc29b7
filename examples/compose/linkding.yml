# Adds Tagwise to linkding. Save this beside linkding's docker-compose.yml as docker-compose.override.yml, and put in
# its .env: TAGWISE_SOURCE (the path of your Tagwise checkout) and TAGWISE_HOST_TOKEN (from Settings, Integrations).
services:
  tagwise:
    build: ${TAGWISE_SOURCE:?set TAGWISE_SOURCE in .env}
    command: [connect, linkding, "http://linkding:9090/${LD_CONTEXT_PATH:-}", --user, me, --write, --every, 5m]
    environment:
      TAGWISE_HOST_TOKEN: ${TAGWISE_HOST_TOKEN:?set TAGWISE_HOST_TOKEN in .env}
    volumes:
      # It holds which tags are Tagwise's own, so keep it.
      - tagwise:/data
    depends_on: [linkding]
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The image's check is for the service, which does not run here.
    healthcheck:
      disable: true

volumes:
  tagwise:
