name: web-shop
