# A public server: DOMAIN=cards.example.org docker compose up --detach
name: bitledger

services:
  bitledger:
    build: .
    restart: unless-stopped
    # It publishes no port. It trusts X-Forwarded-For, so only Caddy may reach it.
    environment:
      BITLEDGER_URL: https://${DOMAIN:?Set DOMAIN to the server's name, such as cards.example.org}
      BITLEDGER_NEW_CIRCLES: ${BITLEDGER_NEW_CIRCLES:-}
      BITLEDGER_MOST_CIRCLES: ${BITLEDGER_MOST_CIRCLES:-}
      BITLEDGER_CIRCLES_PER_ADDRESS: ${BITLEDGER_CIRCLES_PER_ADDRESS:-}
      BITLEDGER_CIRCLE_MB: ${BITLEDGER_CIRCLE_MB:-}
    volumes:
      - ledgers:/data

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [bitledger]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: bitledger:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  ledgers:
  certificates:
