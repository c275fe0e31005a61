# Put MORVAL_DOMAIN=morval.example in deploy/.env, and run `docker compose up -d --build` in this folder.
name: morval

services:
  morval:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      MORVAL_URL: https://${MORVAL_DOMAIN:?set MORVAL_DOMAIN in .env}
      MORVAL_SMTP_URL: ${MORVAL_SMTP_URL:-}
      MORVAL_MAIL_FROM: ${MORVAL_MAIL_FROM:-}
      MORVAL_HSTS_WHOLE_DOMAIN: ${MORVAL_HSTS_WHOLE_DOMAIN:-}
      # Safe only because no port of this container is published, so nothing but Caddy reaches it.
      FORWARDED_ALLOW_IPS: "*"
    volumes:
      - data:/var/lib/morval

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      MORVAL_DOMAIN: ${MORVAL_DOMAIN}
      MORVAL_UPSTREAM: morval:8000
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  certificates:
