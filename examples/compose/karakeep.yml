# Adds Tagwise to Karakeep. Save this beside Karakeep's docker-compose.yml as docker-compose.override.yml, and put in
# its .env: TAGWISE_SOURCE (the path of your Tagwise checkout), TAGWISE_HOST_TOKEN (from Settings, API Keys) and
# TAGWISE_WEBHOOK_TOKEN (`openssl rand -hex 24`). Then, under Settings, Webhooks, add http://tagwise:8001 with that
# token and every event.
services:
  web:
    environment:
      # Karakeep calls no private address unless it is listed. Keep any names that you have here already.
      CRAWLER_ALLOWED_INTERNAL_HOSTNAMES: tagwise

  tagwise:
    build: ${TAGWISE_SOURCE:?set TAGWISE_SOURCE in .env}
    command: [connect, karakeep, "http://web:3000", --user, me, --write, --every, 1h, --listen, "0.0.0.0:8001"]
    environment:
      TAGWISE_HOST_TOKEN: ${TAGWISE_HOST_TOKEN:?set TAGWISE_HOST_TOKEN in .env}
      TAGWISE_WEBHOOK_TOKEN: ${TAGWISE_WEBHOOK_TOKEN:?set TAGWISE_WEBHOOK_TOKEN in .env}
    volumes:
      # It holds which tags are Tagwise's own, so keep it.
      - tagwise:/data
    depends_on: [web]
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The image's check is for the service, which does not run here.
    healthcheck:
      disable: true

volumes:
  tagwise:
